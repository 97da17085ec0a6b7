/* Polynomials with integer coefficients, whose unknowns ("atoms") are IR expressions.
 * They are immutable, and no two terms have the same atoms. A coefficient wraps modulo 2^64. */
#ifndef ANALYSIS_POLY_H
#define ANALYSIS_POLY_H

#include "ir/ir.h"

struct poly_term {
    int64_t coefficient; /* Never 0. */
    ir_expr_list atoms;  /* Their product; none in the constant term. */
};

struct poly {
    VEC(struct poly_term) terms;
};

struct poly poly_of_term(struct arena *arena, struct poly_term term);
struct poly poly_constant(struct arena *arena, int64_t value);
struct poly poly_atom(struct arena *arena, const struct ir_expr *atom);
struct poly poly_var(struct arena *arena, struct ir_var *var);
struct poly poly_constant_or_atom(struct arena *arena, const struct ir_expr *value);

struct poly poly_add(struct arena *arena, struct poly a, struct poly b);
struct poly poly_add_constant(struct arena *arena, struct poly a, int64_t constant);
struct poly poly_sub(struct arena *arena, struct poly a, struct poly b);
struct poly poly_mul(struct arena *arena, struct poly a, struct poly b);
struct poly poly_scale(struct arena *arena, struct poly a, int64_t factor);

bool poly_equal(struct poly a, struct poly b);
bool poly_is_constant(struct poly a, int64_t *value);        /* `value` may be null. */
int64_t poly_coefficient(struct poly a, ir_expr_list atoms); /* Of their product, or 0. */
int64_t poly_constant_term(struct poly a);
bool poly_mentions(struct poly a, const struct ir_var *var); /* Inside any atom too. */

/* Writes a as stride * var + rest. False unless both are then free of var. */
bool poly_split(struct arena *arena, struct poly a, const struct ir_var *var, struct poly *stride,
                struct poly *rest);
/* These replace whole atoms, and look inside none. */
struct poly poly_replace_atom(struct arena *arena, struct poly a, const struct ir_expr *replaced,
                              struct poly with);
struct poly poly_substitute(struct arena *arena, struct poly a, struct ir_var *var,
                            struct poly with);
/* False unless the divisor divides every coefficient. */
bool poly_divide(struct arena *arena, struct poly a, int64_t divisor, struct poly *quotient);

/* An expression of an integer type that computes it. */
const struct ir_expr *poly_expr(struct arena *arena, struct poly a, const struct ir_type *type);

#endif
