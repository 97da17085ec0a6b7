/* The space of a loop's settings: which there are, the plan of each, and what each should cost.
 *
 * A plan from here states all that it needs in order to be right, as those of kernel/plan/plan.h
 * do. So any setting, however it was come by, either has no plan or gives the serial result. */
#ifndef KERNEL_PLAN_SETTINGS_SPACE_H
#define KERNEL_PLAN_SETTINGS_SPACE_H

#include "kernel/plan/planner.h"
#include "kernel/plan/settings/sample.h"
#include "kernel/plan/settings/setting.h"
#include "kernel/plan/staging/sites.h"

enum { MAX_SETTING_COPIES = 16, MAX_SETTING_CHUNK = 1024, MAX_SETTING_BUFFERS = 4 };

/* What one form of the loop offers to all settings. */
struct scope {
    struct planner planner; /* Its form is null if the loop has no such form. */
    struct sites sites;
    struct lanes lanes;
    int wide_run; /* The iterations along x that make one wide access, or 0. */
};

struct space {
    struct scope scopes[2]; /* By `restructured`. */
};

struct space find_space(const struct form *plain, const struct kernel_options *options);

/* False if the loop cannot be run in that way. */
bool plan_setting(const struct space *space, const struct setting *setting, struct plan *plan);

/* The cost of one launch, good for ranking a loop's plans and no more. The sample may be null. */
double estimate_plan(const struct plan *plan, const struct sample *sample);

struct estimated_setting {
    struct setting setting;
    double estimate;
};

typedef VEC(struct estimated_setting) setting_list;

/* Cheapest first. With a sample, it leaves out those that cannot launch or cannot win there. */
setting_list list_settings(const struct space *space, const struct sample *sample);

#endif
