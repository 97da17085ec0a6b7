/* Spreading (kernel/plan/lanes.h): each lane takes every n-th pass of an inner loop into partial
 * results of its own, and the lanes then join them.
 * Leaves: exchanges and barriers outside every test, so that lanes past the grid's end join in. */
#ifndef KERNEL_PASSES_SPREAD_H
#define KERNEL_PASSES_SPREAD_H

#include "kernel/passes/builder.h"

/* Builds the grid's body for a plan that has lanes. */
void build_spread(struct builder *builder, ir_block *out, struct mask mask);

#endif
