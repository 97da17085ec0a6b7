/* A chunk of multiply-adds on the matrix unit. One instruction has a warp add four steps' terms to
 * 16 by 8 results. A thread supplies the factors of one step, which need not be those of its own
 * results; its results lie as frame.c has placed them. */
#ifndef KERNEL_PASSES_STAGING_TENSOR_H
#define KERNEL_PASSES_STAGING_TENSOR_H

#include "kernel/passes/builder.h"

/* Builds one whole chunk of the current stage. */
void build_products(struct builder *builder, ir_block *out);

#endif
