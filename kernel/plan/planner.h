/* Planning: the list of kernels that a loop gets. For each optimised form, the planners for
 * staging, spreading and coarsening add their plans in turn. A launch takes the first that suits
 * it. */
#ifndef KERNEL_PLAN_PLANNER_H
#define KERNEL_PLAN_PLANNER_H

#include "kernel/options.h"
#include "kernel/plan/plan.h"

/* Best first; the last runs `plain` and assumes nothing. Adds to `remarks` for --explain. */
plan_list plan_loop(const struct form *plain, const struct kernel_options *options,
                    string_list *remarks);

/* What the planners of one loop share. */
struct planner {
    struct arena *arena;
    const struct form *form;
    const struct kernel_options *options;
    int64_t shared_bytes; /* The most that a block may use on any device. */
    plan_list plans;
    string_list *remarks;
};

struct planner new_planner(const struct form *form, const struct kernel_options *options,
                           string_list *remarks);
/* `most`, or less if --shared-mem says so. */
int64_t allowed_shared_bytes(const struct kernel_options *options, int64_t most);
/* One thread for each iteration, in a block that the launch shapes. */
struct plan simple_plan(const struct planner *planner, const char *role);
/* Leaves out a remark that has been made before. */
void plan_remark(struct planner *planner, const char *format, ...) PRINTF_LIKE(2, 3);

#endif
