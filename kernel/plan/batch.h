/* Batches: a thread loads an array's elements for a run of its copies, computes them all, and then
 * stores. That keeps more loads in flight, and lets neighbours move in one wide access.
 *
 * Sound for an array of which the statements touch one element, certainly, and nothing overlaps. */
#ifndef KERNEL_PLAN_BATCH_H
#define KERNEL_PLAN_BATCH_H

#include "kernel/form/form.h"

struct batched_array {
    const struct access *access; /* One that certainly runs. */
    bool loads, stores;
    const struct ir_expr *aligned; /* Under which a run along x is one wide access; or null. */
};

typedef VEC(struct batched_array) batch_list;

/* For statements of the grid's body, and runs of that length along that axis. */
batch_list find_batches(const struct form *form, const ir_block *statements, int axis, int run);

#endif
