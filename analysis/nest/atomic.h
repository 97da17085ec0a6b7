/* Takes the statement after `#pragma mc atomic` apart, so that all of OpenMP's forms become one:
 *
 *     each input = its expression;
 *     in one step:  old = target;  target = value;
 *     each capture:  if (condition) its target = its value;
 *
 * `old` and the inputs are made-up variables. The values and conditions are made-up trees, with
 * no tokens, over those variables alone: names, integers, casts, binary operators, ?: and calls
 * of fmin and fmax. */
#ifndef ANALYSIS_NEST_ATOMIC_H
#define ANALYSIS_NEST_ATOMIC_H

#include "parser/parser.h"

struct atomic_input {
    struct symbol *variable;
    struct expr *expr; /* The user's, of the variable's type. */
};

struct atomic_capture {
    struct expr *target;    /* The user's lvalue. */
    struct expr *value;     /* Of the target's type. */
    struct expr *condition; /* Or null. */
};

struct atomic {
    struct expr *target; /* The user's lvalue: a scalar, which may be a bit-field. */
    struct symbol *old;
    VEC(struct atomic_input) inputs;
    struct expr *value; /* Of the target's type. Null for a read. */
    VEC(struct atomic_capture) captures;
};

/* Returns false if the statement has no such form. It reports nothing. */
bool read_atomic(struct arena *arena, const struct directive *directive, struct atomic *atomic);

/* Reports each atomic statement of the unit, in a loop or not, that read_atomic rejects. */
void check_atomics(struct unit *unit);

#endif
