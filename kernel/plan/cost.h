/* The cost model: estimates in the time of one multiply-add, good for ranking plans and no more. */
#ifndef KERNEL_PLAN_COST_H
#define KERNEL_PLAN_COST_H

#include "kernel/plan/plan.h"

/* The arithmetic in one run of a block; a loop of unknown length counts as a few iterations. */
double work_of(const struct form *form, const ir_block *block);
/* Whether a thread's copies hide each other's latency. Exact quotients and roots branch. */
bool copies_overlap(const ir_block *block);
/* How often one run of `scope`'s body (the grid's, if null) makes the access. */
double access_frequency(const struct form *form, const struct access *access,
                        const struct ir_stmt *scope);
/* Whether a warp's threads make the access in many cache lines. */
bool is_scattered(const struct form *form, const struct access *access);

/* For one iteration of the grid and of the stage's loop. */
double stage_cost(const struct plan *plan, const struct stage *stage);
/* The iterations of a stage's loop to unroll. */
int stage_unrolling(const struct plan *plan, const struct stage *stage);
/* The 32-bit registers that each copy keeps through a stage. */
int words_per_copy(const struct form *form, const struct stage *stage);

#endif
