/* How a kernel uses its variables and pointers, which decides how they are declared. */
#ifndef CODEGEN_DEVICE_USAGE_H
#define CODEGEN_DEVICE_USAGE_H

#include "ir/ir.h"
#include "support/table.h"

struct var_usage {
    bool is_mentioned;
    bool is_changed;         /* After its declaration; or its address is taken. */
    bool is_exposed;         /* Its address is taken, or an atomic declares it. */
    bool is_written_through; /* Of a pointer: perhaps by way of a copy. */
    bool is_indexed;         /* Of a pointer: by something other than zero. */
    bool is_bypassed;        /* A jump enters its scope, so C++ allows it no initialiser. */
    bool is_unset;           /* While its statements are surveyed: nothing above has set it. */
    const struct ir_expr *first_value;
};

/* A number that a cast reads out of another type. */
struct pun {
    const struct ir_type *type;
    enum ir_space space;
};

struct usage {
    struct arena *arena;
    struct table vars;
    struct table called, locals; /* The names of functions, in any dialect, and of locals. */
    VEC(struct pun) puns;
    int64_t private_align; /* The most that a cast expects of private memory. */
    bool reads_unset;      /* Some variable is read above all that sets it. */
};

void survey_usage(struct usage *usage, const ir_block *body);
void find_bypasses(struct usage *usage, const ir_block *body); /* A part of that survey. */
struct var_usage *usage_of(struct usage *usage, const struct ir_var *var);

/* Whether a pointer is held as an integer, as all are but those in plain variables. Memory may
 * hold the host's pointers, and OpenCL cannot say which address space a stored pointer has. */
bool is_pointer_in_memory(struct usage *usage, const struct ir_expr *expr);
/* Whether a pointer leads only to memory that the kernel never changes through it. */
bool is_read_only(struct usage *usage, const struct ir_expr *pointer);

bool stmt_declares(const struct ir_stmt *stmt); /* A variable, for the rest of its block. */
bool is_effect(const struct ir_stmt *stmt, const char *name);
bool synchronises(const ir_block *body);

#endif
