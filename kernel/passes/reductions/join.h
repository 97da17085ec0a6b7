/* Joining partial results. Each order here is fixed by the block's shape, so the same launch gives
 * the same bits. */
#ifndef KERNEL_PASSES_REDUCTIONS_JOIN_H
#define KERNEL_PASSES_REDUCTIONS_JOIN_H

#include "kernel/passes/builder.h"

/* The value that leaves any other as it is under `op`. */
const struct ir_expr *identity_of(struct arena *arena, enum ir_op op, const struct ir_type *type);
/* `a op b`, in the type of a. */
const struct ir_expr *joined(struct arena *arena, enum ir_op op, const struct ir_expr *a,
                             const struct ir_expr *b);

/* Threads `gap` apart, of which this one is number `rank` of `count`, which is at most `most`. */
struct team {
    const struct ir_expr *rank, *count;
    int gap, most;
};

/* Sets the local `value` of each of the team's threads to the join of all, in a fixed order. Every
 * thread of the block takes part. `room` is shared, with an element for each. */
void join_in_shared(struct builder *builder, ir_block *out, enum ir_op op,
                    const struct ir_expr *value, const struct ir_expr *room, struct team team);

#endif
