/* Spreading: several threads, its lanes, share the inner loops of one iteration.
 *
 * A loop qualifies if all that it carries from one pass to the next are sums and their kin, which
 * may be reordered, and it writes only elements that no other pass touches. What it needs from
 * earlier statements every lane computes; the rest of the body the first lane runs alone. */
#ifndef KERNEL_PLAN_LANES_H
#define KERNEL_PLAN_LANES_H

#include "kernel/form/queries.h"

struct accumulator {
    struct ir_var *var;
    enum ir_op op;
};

/* Lanes start a floating extreme from its value, since a NaN there may have to stay. */
static inline bool starts_from_value(const struct accumulator *accumulator)
{
    return accumulator->var->type->kind == IR_FLOAT && accumulator->op != IR_ADD;
}

struct spread_loop {
    const struct ir_stmt *loop; /* A statement of the grid's body. */
    VEC(struct accumulator) accumulators;
};

struct lanes {
    VEC(struct spread_loop) loops; /* None if the body cannot be spread. */
    const bool *all_lanes_run;     /* For each statement of the grid's body. */
    bool are_neighbours;           /* In a warp, since the loops run along memory. */
    bool share_elements; /* One may write what another touches, so all must deal passes alike. */
    int count;           /* For each iteration. */
};

/* Leaves `count` to the planner. */
struct lanes find_lanes(const struct form *form);
/* Whether the lanes share this statement. */
bool is_spread(const struct lanes *lanes, const struct ir_stmt *stmt);

#endif
