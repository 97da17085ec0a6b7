/* Staging: a block keeps in shared memory the tiles that its threads reuse. A loop whose tiles do
 * not fit is cut into chunks, which are swapped through; with two buffers or more, later chunks
 * arrive while this one is used.
 *
 * Needs:  tiles of arrays that nothing in the kernel writes, under any name.
 * Leaves: barriers that every thread reaches, even one past the grid's end or past a `break`. */
#ifndef KERNEL_PASSES_STAGING_STAGE_H
#define KERNEL_PASSES_STAGING_STAGE_H

#include "kernel/passes/copy.h"

/* Builds the stage's loop, or the whole body if it has none, with the loads of its tiles. */
void build_stage(struct builder *builder, ir_block *out, const struct stage *stage,
                 struct mask mask);
/* What a place of the form is in shared memory, or null if the current stage has not got it. */
const struct ir_expr *staged_place(struct copy *copy, const struct ir_expr *place);

#endif
