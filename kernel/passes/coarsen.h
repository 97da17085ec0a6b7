/* Coarsening: one thread runs the body for several iterations, its copies.
 *
 * The body is cut at each loop that the block runs in step, and the copies are jammed through that
 * loop, so that they share its loads. Each piece between the cuts, a run, is done for one copy
 * after another. That is sound because iterations are independent, and each keeps its own order.
 * A local that crosses a cut becomes an array with an element for each copy.
 * Leaves: barriers only where every thread arrives, since a test around a cut becomes a mask. */
#ifndef KERNEL_PASSES_COARSEN_H
#define KERNEL_PASSES_COARSEN_H

#include "kernel/passes/builder.h"

/* Builds the grid's body for all of a thread's copies, with the form's border if it has one. */
void build_body(struct builder *builder, ir_block *out, struct mask mask);
/* The same for any block of the form. */
void build_block(struct builder *builder, ir_block *out, const ir_block *block, struct mask mask);
/* Runs the statements for one copy after another. `later` may read what they declare; null: all. */
void build_run(struct builder *builder, ir_block *out, const ir_block *statements,
               const ir_block *later, struct mask mask);

#endif
