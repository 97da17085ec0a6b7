/* Plans that stage. A loop gets a few sizes of tile, since a large one cannot fill the device with
 * a small problem; the launch picks. */
#ifndef KERNEL_PLAN_STAGING_STAGED_H
#define KERNEL_PLAN_STAGING_STAGED_H

#include "kernel/plan/planner.h"

/* Adds the plans, and remarks on each array that none of them stages. */
void plan_staged(struct planner *planner);

/* Sizes the plan's stages, and has it assume what it needs in order to be right and, unless told
 * otherwise, to pay. False if its tiles pass `most_bytes`. */
bool complete_staged_plan(const struct planner *planner, struct plan *plan, bool widens,
                          int64_t most_bytes);
/* Assumes that the grid fills over a third of a block along each axis, unless the user has asked
 * for staging or for that block. */
void assume_blocks_are_used(const struct planner *planner, struct plan *plan);
/* CUDA can give some kernels more than the usual shared memory. */
int64_t most_staged_bytes(const struct planner *planner, const struct plan *plan);
/* The tiles that could be passed by value. */
int count_tables(const struct plan *plan);

#endif
