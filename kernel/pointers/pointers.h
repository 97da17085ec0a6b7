/* Makes a lowered loop's pointers fit for a device, which knows no host address.
 *
 * Needs:  a loop as lowering leaves it, with or without an obstacle.
 * Leaves: struct members and pointers that no iteration changes as values and arrays with a
 *         `place`; every other pointer in the loop's arrays read through an IR_LINK; each local
 *         that holds pointers with its targets and its one address space; or else an obstacle. */
#ifndef KERNEL_POINTERS_POINTERS_H
#define KERNEL_POINTERS_POINTERS_H

#include "ir/loop.h"

void resolve_pointers(struct arena *arena, struct ir_loop *loop);

#endif
