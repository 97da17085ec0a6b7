/* One launch site while it is being written. Every name that it declares starts with `mc_`. */
#ifndef CODEGEN_HOST_LAUNCH_SITE_H
#define CODEGEN_HOST_LAUNCH_SITE_H

#include "codegen/host/fields.h"
#include "kernel/kernel.h"
#include "parser/parser.h"

/* An expression that has been given a name, since the tables are likely to repeat it. */
struct named_expr {
    const struct ir_expr *expr;
    struct ir_var *var;
};

struct site {
    struct arena *arena;
    const struct unit *unit;
    const struct compiled_loop *compiled;
    struct text operands; /* Declarations of what the tables use, each made at its first use. */
    struct text tables;
    struct fields launch; /* Of the struct mc_launch. */
    struct table texts;   /* From a variable of the IR to its host text. */
    struct table longs;   /* From an initialiser to the array that was declared with it. */
    struct table names;   /* Those that are taken. */
    VEC(struct named_expr) named;
};

/* ---- operands.c */

/* Host C that never traps. Null gives null. */
const char *host_expr(struct site *site, const struct ir_expr *expr);
/* Declares an ir_i64 that is more than a variable or a number, so that host_expr is shorter. */
void name_expr(struct site *site, const char *hint, const struct ir_expr *expr);
/* Declares an array of longs with this initialiser, unless there is one. Returns its name. */
const char *name_longs(struct site *site, const char *hint, const char *initializer);
/* A value, or an array's pointer. */
const char *host_var(struct site *site, const struct ir_var *var);

/* ---- memory.c */

/* Prints the arrays and their accesses. The loop must have a footprint. */
void describe_memory(struct site *site);
void print_footprint(struct site *site, const struct footprint *footprint); /* A table's rows. */

/* ---- kernels.c */

void print_levels(struct site *site, const struct grid *grid); /* A table's rows. */
void describe_kernels(struct site *site);

/* ---- merges.c */

/* The initialiser of a struct mc_merge, or null for MC_MERGE_NEVER. */
const char *merge_of(const struct site *site, const struct ir_array *array);

/* ---- starts.c */

/* Adds the test of what its reductions start from. */
void describe_starts(struct site *site);

/* ---- ../launch.c */

/* Opens and closes the array mc_<field>, and enters it and its count in the launch. */
void open_table(struct site *site, const char *type, const char *field);
void close_table(struct site *site, const char *field, const char *count_field);
void end_table(struct site *site); /* Closes one that is no field of the launch. */

#endif
