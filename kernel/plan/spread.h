/* Plans that spread inner loops over lanes: as many as the loop is long and the device is idle. */
#ifndef KERNEL_PLAN_SPREAD_H
#define KERNEL_PLAN_SPREAD_H

#include "kernel/plan/planner.h"

/* Adds the plans, if the form has loops that can be spread. */
void plan_spread(struct planner *planner);

/* Gives each iteration `count` lanes, in a block of `threads`. False if they cannot join. */
bool spread_plan(const struct planner *planner, struct plan *plan, const struct lanes *lanes,
                 int count, int threads);
/* Whether a lane can load for several passes in one wide read. */
bool can_widen(const struct form *form, const struct lanes *lanes);

#endif
