/* Roughly how much an iteration has to do. It steers where and when a loop runs, never a result. */
#ifndef ANALYSIS_WORK_H
#define ANALYSIS_WORK_H

#include "analysis/grid.h"

/* The simple operations in one iteration of the grid, as an ir_f64 in terms of values. Both sides
 * of a branch count, and an inner loop counts at its longest. Null if the host cannot bound one. */
const struct ir_expr *estimate_work(const struct accesses *accesses, const struct grid *grid);

#endif
