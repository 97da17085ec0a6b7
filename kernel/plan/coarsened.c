#include "kernel/plan/coarsened.h"

#include "ir/build.h"
#include "kernel/plan/batch.h"
#include "kernel/plan/cost.h"
#include "kernel/plan/reductions.h"
#include "support/integer.h"

#include <stdlib.h>

enum {
    MAX_LIGHT_WORK = 120, /* As work_of counts. A heavier body hides its own latency. */
    MIN_BLOCKS = 400,     /* For each 100 units. A smaller grid needs all its threads. */
    FEW_COPIES = 4,
    MANY_COPIES = 8,
    MIN_BUSY_THREADS = 16, /* Along x, in a block whose copies lie along x too. */
};

static bool has_unknown_length(struct ir_stmt *stmt, void *form)
{
    return stmt->kind == IR_WHILE || (stmt->kind == IR_FOR && constant_trips(form, stmt) < 0);
}

bool can_coarsen(const struct form *form)
{
    if (grid_is_ragged(&form->grid))
        return false;
    return form->accesses->list.count &&
           !ir_any_stmt(form->grid.body, has_unknown_length, (void *)form);
}

int wide_run(const struct form *form)
{
    const struct ir_stmt *x = form_x_loop(form);
    int64_t widest = 0;
    struct poly stride;
    VEC_EACH (access, form->accesses->list)
        if (stride_along(form, access, x, &stride) && stride.terms.count)
            widest = max_of(widest, access->size);
    if (!widest || widest > WIDEST_ACCESS / 2)
        return 0;
    const int run = (int)(WIDEST_ACCESS / widest);
    const batch_list batches = find_batches(form, form->grid.body, X, run);
    VEC_EACH (access, form->accesses->list) {
        bool is_served = !stride_along(form, access, x, &stride) || !stride.terms.count;
        VEC_EACH (batch, batches)
            is_served |= batch->access->array == access->array && batch->aligned;
        if (!is_served)
            return 0;
    }
    return run;
}

/* Their fields come in one at a time, and several copies' records would overflow the cache. */
static bool has_large_records(const struct form *form)
{
    int64_t bytes;
    VEC_EACH (access, form->accesses->list)
        if (constant_stride_along(form, access, form_x_loop(form), &bytes) &&
            llabs(bytes) > WIDEST_ACCESS)
            return true;
    return false;
}

static struct plan coarsened_plan(const struct planner *planner, const char *role, int axis,
                                  int copies)
{
    /* The block, by the number of levels, where copies do not lie along x. */
    static const int threads[AXES][AXES] = {{0, 0, 0}, {256, 1, 1}, {64, 4, 1}};
    const struct form *form = planner->form;
    const int levels = form->grid.levels.count;
    struct plan plan = simple_plan(planner, role);
    plan.min_blocks_per_100_units = MIN_BLOCKS;
    plan.batch_axis = axis;
    plan.axes[axis].copies = plan.axes[axis].run = copies;
    for (int each = 0; each < AXES && axis != X && !form->loop->has_block_clause; each++)
        plan.axes[each].threads = threads[min_of(levels, AXES) - 1][each];
    fit_block_to_sections(planner, &plan);
    if (levels > 1) {
        plan_assume(&plan,
                    ir_binary_int(form->arena, IR_GE, axis_count(form, X),
                                  axis == X ? MIN_BUSY_THREADS * copies : plan.axes[X].threads));
        plan_assume(&plan,
                    ir_binary_int(form->arena, IR_GE, axis_count(form, axis), 2 * (int64_t)copies));
    }
    return plan;
}

void plan_coarsened(struct planner *planner)
{
    const struct form *form = planner->form;
    const int levels = form->grid.levels.count;
    if (!can_coarsen(form) || work_of(form, form->grid.body) > MAX_LIGHT_WORK ||
        has_large_records(form))
        return;
    const int run = wide_run(form);
    if (run) {
        struct plan wide = coarsened_plan(planner, "wide", X, run);
        wide.widens = true;
        VEC_PUSH(planner->arena, planner->plans, wide);
    }
    if (levels > 1)
        VEC_PUSH(planner->arena, planner->plans,
                 coarsened_plan(planner, "coarse", levels == AXES ? Z : Y, MANY_COPIES));
    if (levels == 1) {
        struct plan dealt =
            coarsened_plan(planner, "coarse", X, run > FEW_COPIES ? MANY_COPIES : FEW_COPIES);
        dealt.axes[X].run = 1;
        VEC_PUSH(planner->arena, planner->plans, dealt);
    }
}
