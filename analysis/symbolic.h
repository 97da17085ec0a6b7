/* The values of a loop's expressions: with locals seen through, and as polynomials.
 *
 * A local is seen through, which means replaced by its value, if its declaration alone sets it and
 * that value reads no memory. The replacement then holds wherever the local is in scope. */
#ifndef ANALYSIS_SYMBOLIC_H
#define ANALYSIS_SYMBOLIC_H

#include "analysis/poly.h"

struct accesses;

/* Fills the tables `definitions`, `indices` and `loaded`, on which the rest depends. */
void find_definitions(struct accesses *accesses);

/* An expression of the loop, with locals seen through. */
const struct ir_expr *see_through(const struct accesses *accesses, const struct ir_expr *expr);
/* An integer expression of the loop as a polynomial. Sets *may_wrap (if given), never clears it. */
struct poly poly_of(const struct accesses *accesses, const struct ir_expr *expr, bool *may_wrap);

/* Whether it reads neither memory nor a local that changes, and so keeps its value. */
bool is_stable(const struct accesses *accesses, const struct ir_expr *expr);
/* Whether it depends on values alone, so that the host can compute it. */
bool is_invariant(const struct ir_expr *expr);
bool poly_is_invariant(struct poly a);
/* A term as an invariant factor times the product of the atoms that vary. */
void split_invariant(struct arena *arena, const struct poly_term *term, struct poly *factor,
                     struct poly *varying);
/* The invariant multiple of such a product in a sum. Its atoms may be in other terms as well. */
struct poly invariant_multiple(struct arena *arena, struct poly sum, struct poly product);

/* The iterations of an IR_FOR, as an ir_i64 that is never negative, with locals seen through. */
const struct ir_expr *trip_count(const struct accesses *accesses, const struct ir_stmt *loop);
const struct ir_expr *signed_step(const struct accesses *accesses, const struct ir_stmt *loop);
bool counts_up(const struct ir_stmt *loop);

#endif
