/* Reductions. A thread strides over the grid with its partial results in registers; its block joins
 * them in shared memory and leaves one in scratch memory; a second kernel joins those, in a fixed
 * order, with the value that the user's variable had. */
#ifndef KERNEL_PASSES_REDUCTIONS_REDUCE_H
#define KERNEL_PASSES_REDUCTIONS_REDUCE_H

#include "kernel/passes/builder.h"

/* Before the frame: declares each thread's partial results. */
void begin_reductions(struct builder *builder, ir_block *out);
/* After it: joins and stores them, and builds the combine kernel if one is needed. */
void end_reductions(struct builder *builder, ir_block *out);

#endif
