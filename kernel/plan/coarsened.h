/* Plans for light bodies, whose speed is memory's: each thread does several iterations, so that
 * more bytes are in flight, accesses are wide, and a stencil's neighbours are loaded once. */
#ifndef KERNEL_PLAN_COARSENED_H
#define KERNEL_PLAN_COARSENED_H

#include "kernel/plan/planner.h"

/* Adds the plans, if the form has such a body. */
void plan_coarsened(struct planner *planner);

/* Whether a thread can do several iterations without staging. */
bool can_coarsen(const struct form *form);
/* The run along x that makes every access which moves along x a wide one, or 0. */
int wide_run(const struct form *form);

#endif
