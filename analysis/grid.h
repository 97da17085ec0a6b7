/* The loops of a nest that become the grid: the directly nested parallel loops, as far down as the
 * host can bound their iteration counts. */
#ifndef ANALYSIS_GRID_H
#define ANALYSIS_GRID_H

#include "analysis/access.h"

/* first and count are ir_i64 and step is a signed ir_i64, all in terms of values. */
struct grid_level {
    const struct ir_stmt *loop;
    /* Its bounds depend on outer indices. The grid then counts its iterations from 0 by 1, `count`
     * is the most that there are, and each thread tests whether its own exists. */
    bool is_ragged;
    const struct ir_expr *first, *step, *count;
    int lead; /* The first iterations, which a form has added to align the others. */
};

struct grid {
    VEC(struct grid_level) levels; /* Outermost first; at least one. */
    const ir_block *body;          /* Of the innermost. */
};

struct grid find_grid(const struct accesses *accesses);
bool grid_is_ragged(const struct grid *grid); /* At any level. */

/* False if the host cannot bound the loop's iterations. */
bool find_level(const struct accesses *accesses, const struct ir_stmt *loop,
                struct grid_level *level);

#endif
