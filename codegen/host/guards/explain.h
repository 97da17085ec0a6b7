/* The part of --explain that says where data moves, and why. */
#ifndef CODEGEN_HOST_GUARDS_EXPLAIN_H
#define CODEGEN_HOST_GUARDS_EXPLAIN_H

#include "analysis/host/effects.h"
#include "support/text.h"

struct movement {
    const struct host_program *program;
    struct text *out;
    const struct stmt *stmt; /* The one that is being guarded. */
    struct table said;       /* Lines, so that none is repeated. */
};

/* For the guards in front of a loop or a call, at `loc`. */
void explain_effects(struct movement *movement, struct loc loc, const struct effects *effects);
void explain_access(struct movement *movement, const struct expr *lvalue, enum use use);
void explain_loan(struct movement *movement, const struct expr *pointer);

/* Names each call in the statement, or in the functions that it calls, that brings everything
 * home. */
void explain_unknown_calls(struct movement *movement, const struct stmt *stmt);
void explain_call(struct movement *movement, const struct expr *call);
void explain_return(struct movement *movement, const struct symbol *function);

#endif
