/* Where an array's subscripts are not linear, its box may be the same for all iterations, though
 * each keeps to a small part of it: clamps, quotients, the rows of a sparse matrix. A formula
 * spells those subscripts out, so that the runtime can bound them for any box of iterations. */
#ifndef ANALYSIS_FOOTPRINT_FORMULA_H
#define ANALYSIS_FOOTPRINT_FORMULA_H

#include "analysis/grid.h"

/* An mc_step (rt/mc_rt.h). */
struct formula_step {
    const char *operation;
    const struct ir_expr *value; /* An invariant ir_i64, or null. */
};

typedef VEC(struct formula_step) formula;

/* Of the bytes that the loop may touch, from the array's pointer. It is empty if it could say no
 * more than the array's boxes do. */
formula find_formula(const struct accesses *accesses, const struct grid *grid,
                     const struct ir_array *array);

#endif
