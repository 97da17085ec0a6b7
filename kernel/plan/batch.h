/* Batches: a thread loads an array's elements for a run of its copies, computes them all, and then
 * stores. That keeps more loads in flight, and lets neighbours move in one wide access.
 *
 * Sound for an array of which the statements touch one element, certainly, and nothing overlaps. */
#ifndef KERNEL_PLAN_BATCH_H
#define KERNEL_PLAN_BATCH_H

#include "kernel/form/queries.h"

struct batched_array {
    const struct access *access; /* One that certainly runs. */
    bool loads, stores;
    const struct ir_expr *aligned; /* Under which a run along x is one wide access; or null. */
};

typedef VEC(struct batched_array) batch_list;

/* For statements of the grid's body, and runs of that length along that axis. */
batch_list find_batches(const struct form *form, const ir_block *statements, int axis, int run);

/* A read that every pass of a spread loop makes, at a steady stride. A lane may load it ahead. */
struct stream {
    const struct access *access;
    const struct ir_expr *stride;    /* In elements. */
    const struct ir_expr *is_linear; /* Under which it has that stride. */
    const struct ir_expr *aligned;   /* Under which several passes make one read; or null. */
};

typedef VEC(struct stream) stream_list;

stream_list find_streams(const struct form *form, const struct ir_stmt *loop);
/* The passes that one wide read serves in all the streams; 1 if they cannot all be wide. */
int stream_run(const stream_list *streams);

#endif
