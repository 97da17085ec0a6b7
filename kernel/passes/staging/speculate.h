/* A tile at the edge of the grid has copies that are no iteration. Testing each in the innermost
 * loop would halve its speed, so they run along, on whatever the tiles hold, wherever that can do
 * no harm: the statements touch only tiles and locals that nobody will read, and cannot trap or
 * loop for long. */
#ifndef KERNEL_PASSES_STAGING_SPECULATE_H
#define KERNEL_PASSES_STAGING_SPECULATE_H

#include "kernel/passes/builder.h"

/* Whether copies that the mask excludes may run the statements too. */
bool may_speculate(const struct builder *builder, const ir_block *statements, struct mask mask);

#endif
