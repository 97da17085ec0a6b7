/* Plans for the matrix unit, whose multiply-add of doubles rounds as a fused one does. */
#ifndef KERNEL_PLAN_TENSOR_H
#define KERNEL_PLAN_TENSOR_H

#include "kernel/plan/plan.h"

enum { TENSOR_SIZES = 2, TENSOR_DEPTH = 4 };

/* A statement `sum += left * right`, where left does not vary along x, nor right along y. */
struct product {
    const struct ir_expr *sum, *left, *right;
};

bool is_product(const struct form *form, const struct stage *stage, const struct ir_stmt *stmt,
                struct product *product);

/* A plan with one stage that is not yet sized, if the loop's only site is such a statement. Size 0
 * is the largest. */
bool tensor_plan(const struct planner *planner, const stage_list *sites, int size,
                 struct plan *plan);

#endif
