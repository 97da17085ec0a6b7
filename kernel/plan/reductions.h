/* How a kernel reduces. Atomics are used only where their order cannot show in the result, so a
 * floating-point sum has the same bits on every run. */
#ifndef KERNEL_PLAN_REDUCTIONS_H
#define KERNEL_PLAN_REDUCTIONS_H

#include "kernel/plan/planner.h"

/* Shrinks the block if each thread can then have its sections in shared memory, and needs them. */
void fit_block_to_sections(const struct planner *planner, struct plan *plan);
/* Settles plan->reductions, once the rest is settled. */
void plan_reductions(const struct planner *planner, struct plan *plan);

/* The widest type among the partial results that threads join, or null if there are none. */
const struct ir_type *widest_partial(const struct form *form, bool with_sections);
/* The shared memory in which a block of that many threads would reduce. */
int64_t reduction_bytes(const struct form *form, int threads);
/* The shared memory in which that many threads join partial results of any type. */
int64_t joining_bytes(int threads);
/* Whether the statement is one assignment, perhaps under a test. Gives it as `target = value`. */
bool is_section_update(struct arena *arena, const struct ir_stmt *stmt,
                       const struct ir_expr **target, const struct ir_expr **value);

#endif
