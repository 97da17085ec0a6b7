/* The walk behind guards.h, over one function's body. */
#ifndef CODEGEN_HOST_GUARDS_PLACER_H
#define CODEGEN_HOST_GUARDS_PLACER_H

#include "codegen/host/guards/explain.h"
#include "codegen/host/guards/quiet_loops.h"

struct placer {
    struct arena *arena;
    struct rewrite *rewrite;
    const struct host_program *program;
    struct movement *movement;
    struct twins *twins;
    const struct host_function *function;
    const struct stmt *stmt; /* The innermost. */
    bool device_is_empty;    /* Nothing can have been launched yet. */
    int temporaries;
    struct table visited; /* An initialiser may hold one expression several times. */
};

/* ---- guards.c */

void guard_statement(struct placer *placer, const struct stmt *stmt);

/* ---- values.c */

void guard_value(struct placer *placer, const struct expr *expr); /* It may be null. */
void guard_children(struct placer *placer, const struct expr *expr);
void guard_parts(struct placer *placer, const struct stmt *stmt);
/* Whether it holds a compound literal, which would die with any block that was put around it. */
bool must_keep_literal(const struct placer *placer, const struct expr *expr);

/* ---- calls.c */

void guard_call(struct placer *placer, const struct expr *call);
const char *new_temporary(struct placer *placer);
/* Puts the variable `name` in the operand's place, and returns its declaration. */
const char *hold_operand(struct placer *placer, const struct expr *operand, const char *name);
void put_in_front(struct placer *placer, const struct expr *expr, const char *declarations,
                  string_list calls);

#endif
