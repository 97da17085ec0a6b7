/* Plans for the matrix unit, whose multiply-add of doubles rounds as a fused one does. */
#ifndef KERNEL_PLAN_STAGING_TENSOR_H
#define KERNEL_PLAN_STAGING_TENSOR_H

#include "kernel/plan/planner.h"

enum {
    TENSOR_SIDE = 16, /* The threads of a block, along x and along y. */
    TENSOR_DEPTH = 4, /* The terms that one instruction adds to each result. */
    TENSOR_GAP = 8,   /* The columns of one instruction's results, and half of their rows. */
};

/* A statement `sum += left * right`, where left does not vary along x, nor right along y. */
struct product {
    const struct ir_expr *sum, *left, *right;
};

bool is_product(const struct form *form, const struct stage *stage, const struct ir_stmt *stmt,
                struct product *product);

/* A block is TENSOR_SIDE threads each way. The unit wants an even number of a thread's columns and
 * rows, and chunks that TENSOR_DEPTH divides. */
struct tensor_shape {
    int columns, rows, chunk, buffers;
};

/* A plan with one stage that is not yet sized, if the loop's only site is such a statement. */
bool tensor_plan(const struct planner *planner, const stage_list *sites, struct tensor_shape shape,
                 struct plan *plan);

#endif
