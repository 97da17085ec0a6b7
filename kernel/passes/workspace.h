/* Moves large private variables into scratch memory. The kernel strides, so the runtime starts only
 * as many threads as that memory has room for, and each reuses its part.
 *
 * The elements of a block's threads are interleaved, so that a warp's accesses coalesce, unless a
 * pointer steps through the array. */
#ifndef KERNEL_PASSES_WORKSPACE_H
#define KERNEL_PASSES_WORKSPACE_H

#include "kernel/passes/builder.h"

/* For a kernel that is otherwise complete. The first `start` statements of its body find the
 * thread. */
void move_workspaces(struct builder *builder, int start);

#endif
