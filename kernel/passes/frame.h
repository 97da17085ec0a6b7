/* The frame of a kernel: which iterations its block and its thread have. */
#ifndef KERNEL_PASSES_FRAME_H
#define KERNEL_PASSES_FRAME_H

#include "kernel/passes/builder.h"

/* Sets the builder's `thread` and `threads`. */
void find_thread(struct builder *builder, ir_block *out);
/* Sets its `axes`, `lane` and `exists`. Returns the block in which a thread does its iterations. */
ir_block *build_frame(struct builder *builder, ir_block *out);

/* first + steps * step, in the type of `first`. */
const struct ir_expr *index_after(struct arena *arena, const struct ir_expr *first,
                                  const struct ir_expr *steps, const struct ir_expr *step);
/* The index of a level's iteration number `at`. */
const struct ir_expr *level_index(const struct builder *builder, int level,
                                  const struct ir_expr *at);
/* The block's number in the grid, and in *count how many there are. */
const struct ir_expr *block_number(const struct builder *builder, const struct ir_expr **count);

#endif
