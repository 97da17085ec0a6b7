#include "kernel/plan/planner.h"

#include "kernel/form/sequence.h"
#include "kernel/plan/coarsened.h"
#include "kernel/plan/reductions.h"
#include "kernel/plan/spread.h"
#include "kernel/plan/staging/staged.h"
#include "support/integer.h"

#include <string.h>

/* What every CUDA GPU gives a block without being asked. */
enum { DEFAULT_SHARED_BYTES = 48 * 1024 };
/* Planning compares accesses in pairs, and so long a body leaves no registers for copies of it. */
enum { MOST_PLANNED_ACCESSES = 2000 };

int64_t allowed_shared_bytes(const struct kernel_options *options, int64_t most)
{
    return options->shared_bytes < 0 ? most : min_of(options->shared_bytes, most);
}

struct planner new_planner(const struct form *form, const struct kernel_options *options,
                           string_list *remarks)
{
    return (struct planner){.arena = form->arena,
                            .form = form,
                            .options = options,
                            .remarks = remarks,
                            .shared_bytes = allowed_shared_bytes(options, DEFAULT_SHARED_BYTES)};
}

struct plan simple_plan(const struct planner *planner, const char *role)
{
    struct plan plan = {.form = planner->form,
                        .role = role,
                        .disjoint = true,
                        .assumes = planner->form->assumes,
                        .batch_axis = -1,
                        .lanes.count = 1};
    for (int axis = 0; axis < AXES; axis++)
        plan.axes[axis] = (struct axis_plan){.copies = 1, .run = 1};
    return plan;
}

void plan_remark(struct planner *planner, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    const char *remark = arena_vformat(planner->arena, format, values);
    va_end(values);
    VEC_EACH (said, *planner->remarks)
        if (!strcmp(*said, remark))
            return;
    VEC_PUSH(planner->arena, *planner->remarks, remark);
}

static void plan_optimised(struct planner *planner, const struct form *form)
{
    planner->form = form;
    const int earlier_plans = planner->plans.count;
    plan_staged(planner);
    if (form->is_only_for_tiles && planner->plans.count == earlier_plans)
        return;
    VEC_EACH (note, form->notes)
        plan_remark(planner, "%s", *note);
    if (form->is_only_for_tiles)
        return;
    plan_spread(planner);
    plan_coarsened(planner);
    /* Knowing that arrays are disjoint lets the device keep loads in registers and read-only
     * caches. */
    if (form->notes.count || has_section(form) ||
        (form->loop->arrays.count > 1 && ir_has_stmt(form->grid.body, IR_FOR)))
        VEC_PUSH(planner->arena, planner->plans, simple_plan(planner, "disjoint"));
}

plan_list plan_loop(const struct form *plain, const struct kernel_options *options,
                    string_list *remarks)
{
    struct planner planner = new_planner(plain, options, remarks);
    form_list forms = {0};
    if (options->direct)
        plan_remark(&planner, "nothing is staged or coarsened: --direct");
    else if (ir_has_stmt(plain->grid.body, IR_EFFECT))
        plan_remark(&planner, "nothing is staged or coarsened: the loop prints or asserts");
    else if (plain->accesses->list.count > MOST_PLANNED_ACCESSES)
        plan_remark(&planner, "nothing is staged or coarsened: the loop has over %d accesses",
                    MOST_PLANNED_ACCESSES);
    else
        forms = optimised_forms(plain);
    VEC_EACH (form, forms)
        plan_optimised(&planner, *form);

    planner.form = forms.count ? in_place_form(plain) : NULL;
    if (planner.form) {
        struct plan in_place = simple_plan(&planner, "in_place");
        in_place.disjoint = false;
        in_place.is_in_place = true;
        VEC_PUSH(planner.arena, planner.plans, in_place);
    }

    planner.form = plain;
    struct plan last = simple_plan(&planner, "plain");
    last.disjoint = false;
    VEC_PUSH(planner.arena, planner.plans, last);
    VEC_EACH (plan, planner.plans)
        plan_reductions(&planner, plan);
    return planner.plans;
}
