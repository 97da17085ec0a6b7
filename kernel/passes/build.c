#include "kernel/passes/build.h"

#include "kernel/passes/coarsen.h"
#include "kernel/passes/frame.h"
#include "kernel/passes/reductions/reduce.h"
#include "kernel/passes/spread.h"
#include "kernel/passes/staging/stage.h"
#include "kernel/passes/workspace.h"
#include "support/text.h"

/* How many blocks should share a unit, which caps their registers. */
static int resident_blocks(const struct plan *plan)
{
    if (!plan->stages.count)
        return 0;
    if (plan->stages.items[0].product)
        return plan_copies(plan) > 16 ? 1 : 2;
    return plan_threads(plan) > 256 ? 1 : 2;
}

static void describe_launch(const struct plan *plan, struct kernel *kernel)
{
    const struct form *form = plan->form;
    for (int axis = 0; axis < AXES; axis++) {
        const struct axis_plan *along = &plan->axes[axis];
        kernel->axis_level[axis] = form->axis_level[axis];
        kernel->block[axis] = along->threads * (axis == X ? plan->lanes.count : 1);
        kernel->span[axis] = (along->threads ? along->threads : 1) * along->copies;
    }
    kernel->grid = form->has_own_grid ? &form->grid : NULL;
    kernel->footprint = form->footprint;
    kernel->disjoint = plan->disjoint;
    kernel->is_in_place = plan->is_in_place;
    kernel->lanes = plan->lanes.count;
    /* Inner loops may reuse what neighbours in y read; a stream wants long rows. */
    kernel->widest_x = ir_has_stmt(form->grid.body, IR_FOR) ? WARP_THREADS : 4 * WARP_THREADS;
    kernel->min_blocks_per_100_units = plan->min_blocks_per_100_units;
    kernel->resident_blocks = resident_blocks(plan);
    kernel->needs_mma = plan_has_product(plan);
    kernel->strides = form_reduces(form) || plan->blocks_per_unit || form->fits_privately;
    kernel->blocks_per_unit = plan->blocks_per_unit;
    kernel->is_tuned = plan->is_tuned;
    VEC_EACH (level, form->grid.levels) {
        const struct ir_var *index = level->loop->var;
        struct arena *arena = form->arena;
        VEC_PUSH(arena, kernel->levels,
                 (struct kernel_level){
                     ir_new_var(arena, IR_VALUE, arena_format(arena, "%s_first", index->name),
                                index->type),
                     ir_new_var(arena, IR_VALUE, arena_format(arena, "%s_count", index->name),
                                &ir_i32)});
    }
}

static const char *name_passes(const struct plan *plan)
{
    const struct form *form = plan->form;
    const struct stage *stage = plan->stages.count ? &plan->stages.items[0] : NULL;
    const struct {
        const char *name;
        bool has_fired;
    } passes[] = {
        {"coarsen", plan_copies(plan) > 1},
        {"stage", stage != NULL},
        {"swap", stage && stage->loop},
        {"tensor", stage && stage->product},
        {"widen", plan->widens},
        {"spread", plan->lanes.count > 1},
        {"reduce", form->loop->reductions.count > 0},
        {"section", has_section(form)},
        {"results", form->latest.count > 0},
    };
    struct text names = {.arena = form->arena};
    text_print(&names, "%s", form->passes ? form->passes : "");
    for (int at = 0; at < COUNT_OF(passes); at++)
        if (passes[at].has_fired)
            text_print(&names, " %s", passes[at].name);
    return names.length > 0 ? text_string(&names) : NULL;
}

/* The parameters that bound arrays go in the order of the loop's arrays. */
static void add_bounds(struct builder *builder)
{
    struct arena *arena = builder->arena;
    VEC_EACH (array, builder->form->loop->arrays) {
        bool is_needed = false;
        VEC_EACH (stage, builder->plan.stages)
            VEC_EACH (tile, stage->tiles)
                is_needed |= tile->array == *array && !tile->is_exact && !tile->is_table;
        if (is_needed)
            VEC_PUSH(arena, builder->kernel->bounds,
                     (struct kernel_bounds){
                         *array,
                         ir_new_var(arena, IR_VALUE,
                                    arena_format(arena, "%s_low", (*array)->var->name), &ir_i64),
                         ir_new_var(arena, IR_VALUE,
                                    arena_format(arena, "%s_high", (*array)->var->name), &ir_i64)});
    }
}

struct kernel *build_kernel(const struct plan *plan, const char *name)
{
    const struct form *form = plan->form;
    struct kernel *kernel = NEW(form->arena, struct kernel);
    struct builder builder = {.arena = form->arena, .plan = *plan, .form = form, .kernel = kernel};
    kernel->name = name;
    kernel->passes = name_passes(plan);
    describe_launch(plan, kernel);
    add_bounds(&builder);

    find_thread(&builder, &kernel->body);
    const int after_thread = kernel->body.count;
    begin_reductions(&builder, &kernel->body);
    ir_block *work = build_frame(&builder, &kernel->body);
    const struct mask all = {ir_int(form->arena, &ir_bool, true), form->grid.body};
    if (plan->lanes.count > 1)
        build_spread(&builder, work, all);
    else if (plan->stages.count && !plan->stages.items[0].loop)
        build_stage(&builder, work, &plan->stages.items[0], all);
    else
        build_body(&builder, work, all);
    /* In a branch that holds a barrier, PoCL lets one thread decide the others' last tests, unless
     * the branch ends with a barrier too. */
    if (plan->stages.count && form->edges.count)
        add_barrier(&builder, work);
    end_reductions(&builder, &kernel->body);
    if (form->fits_privately)
        move_workspaces(&builder, after_thread);

    kernel->suits = ir_is_int(builder.plan.assumes, true) ? NULL : builder.plan.assumes;
    return kernel;
}
