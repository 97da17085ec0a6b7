/* Runs a piece of the body in batches (kernel/plan/batch.h). A batch that lies wholly in the grid
 * runs without tests, so that its loads overlap; one at the edge goes copy by copy. */
#ifndef KERNEL_PASSES_WIDEN_H
#define KERNEL_PASSES_WIDEN_H

#include "kernel/passes/builder.h"

/* As build_run, in batches. False, with nothing built, if the plan has none for them. */
bool build_batched(struct builder *builder, ir_block *out, const ir_block *statements,
                   struct mask mask);

/* `count` neighbouring elements, from `place` on, as one place. */
const struct ir_expr *as_wide(struct arena *arena, const struct ir_expr *place, int count);

#endif
