/* From a setting to its plan. A setting may come from a file, so nothing about it is trusted. */
#include "kernel/form/sequence.h"
#include "kernel/plan/coarsened.h"
#include "kernel/plan/reductions.h"
#include "kernel/plan/settings/space.h"
#include "kernel/plan/spread.h"
#include "kernel/plan/staging/layout.h"
#include "kernel/plan/staging/search.h"
#include "kernel/plan/staging/sites.h"
#include "kernel/plan/staging/staged.h"
#include "kernel/plan/staging/tensor.h"
#include "support/integer.h"

enum {
    MAX_TILE_WORDS = 128, /* Half of the registers that a thread can have. */
    MAX_BLOCKS_PER_UNIT = 4096,
};

struct space find_space(const struct form *plain, const struct kernel_options *options)
{
    struct space space = {0};
    if (options->direct || ir_has_stmt(plain->grid.body, IR_EFFECT))
        return space;
    const form_list forms = optimised_forms(plain);
    /* A setting can name the usual form, which is the last, and the one before it. */
    for (int at = 0; at < forms.count && at < COUNT_OF(space.scopes); at++) {
        const struct form *form = forms.items[forms.count - 1 - at];
        space.scopes[at] = (struct scope){.planner = new_planner(form, options, NULL),
                                          .sites = find_sites(form),
                                          .lanes = find_lanes(form),
                                          .wide_run = wide_run(form)};
    }
    return space;
}

static bool is_power_of_two_up_to(int number, int most)
{
    return is_power_of_two(number) && number <= most;
}

static bool has_sound_shape(const struct form *form, const struct setting *setting)
{
    for (int axis = 0; axis < AXES; axis++) {
        const int threads = setting->block[axis];
        const int64_t asked = form->loop->block[axis] ? form->loop->block[axis] : 1;
        if (threads < 1 || threads > MAX_BLOCK_THREADS ||
            !is_power_of_two_up_to(setting->copies[axis], MAX_SETTING_COPIES) ||
            (form->axis_level[axis] < 0 && threads * setting->copies[axis] > 1) ||
            (form->loop->has_block_clause && (!form->loop->block[X] || threads != asked)))
            return false;
    }
    return setting_threads(setting) <= MAX_BLOCK_THREADS && setting->blocks_per_unit >= 0 &&
           setting->blocks_per_unit <= MAX_BLOCKS_PER_UNIT;
}

static bool plan_direct(const struct scope *scope, const struct setting *setting, struct plan *plan)
{
    const struct form *form = plan->form;
    const int *copies = setting->copies;
    if (setting_copies(setting) > MAX_SETTING_COPIES ||
        (setting_copies(setting) > 1 && !can_coarsen(form)) ||
        (copies[Z] > 1 && form->grid.levels.count > AXES) ||
        (setting->wide && (!scope->wide_run || copies[X] < scope->wide_run)))
        return false;
    for (int axis = 0; axis < AXES; axis++) {
        plan->axes[axis] = (struct axis_plan){setting->block[axis], copies[axis], copies[axis]};
        plan->batch_axis = copies[axis] > 1 ? axis : plan->batch_axis;
    }
    plan->axes[X].run = setting->wide ? scope->wide_run : 1;
    plan->batch_axis = setting->wide ? X : plan->batch_axis;
    plan->widens = setting->wide;

    struct plan fitted = *plan;
    fit_block_to_sections(&scope->planner, &fitted);
    /* A thread finds its copy of a section by a mask of its number. */
    plan->reductions.sections_fit_threads =
        fitted.reductions.sections_fit_threads && setting->block[X] == setting_threads(setting) &&
        is_power_of_two_up_to(setting->block[X], fitted.axes[X].threads);
    return true;
}

/* Two blocks of up to 256 threads, or one larger, keep their results in half a unit's registers. */
static int most_tile_words(const struct plan *plan)
{
    const int threads = plan_threads(plan), words = (threads > 256 ? 32 : 16) * 1024 / threads;
    return words < MAX_TILE_WORDS ? words : MAX_TILE_WORDS;
}

static bool has_sound_chunks(const struct setting *setting)
{
    return is_power_of_two_up_to(setting->chunk, MAX_SETTING_CHUNK) && setting->buffers >= 1 &&
           setting->buffers <= MAX_SETTING_BUFFERS;
}

static bool plan_tiles(const struct scope *scope, const struct setting *setting, struct plan *plan)
{
    const struct form *form = plan->form;
    const stage_list *sites = setting->chunk ? &scope->sites.chunked : &scope->sites.whole;
    if (!sites->count || (setting->chunk && !has_sound_chunks(setting)))
        return false;
    shape_register_tile(plan, sites, setting->block, setting->copies);
    VEC_EACH (site, *sites) {
        const int64_t trips = site->loop ? constant_trips(form, site->loop) : 1;
        const bool is_whole = !site->loop || (trips >= 0 && setting->chunk >= trips);
        if (!trips || !copies_fit(plan, site, most_tile_words(plan)))
            return false;
        VEC_PUSH(form->arena, plan->stages,
                 sized_stage(plan, site, is_whole ? (int)trips : setting->chunk,
                             is_whole ? 1 : setting->buffers));
    }
    plan->has_tables = count_tables(plan) == 1;
    return complete_staged_plan(&scope->planner, plan, setting->wide,
                                most_staged_bytes(&scope->planner, plan));
}

static bool plan_products(const struct scope *scope, const struct setting *setting,
                          struct plan *plan)
{
    const struct tensor_shape shape = {setting->copies[X], setting->copies[Y], setting->chunk,
                                       setting->buffers};
    if (setting->block[X] != TENSOR_SIDE || setting->block[Y] != TENSOR_SIDE ||
        setting->block[Z] * setting->copies[Z] > 1 || shape.columns < 2 || shape.rows < 2 ||
        shape.columns * shape.rows > MAX_TILE_WORDS / 2 || !has_sound_chunks(setting) ||
        shape.chunk < TENSOR_DEPTH)
        return false;
    return tensor_plan(&scope->planner, &scope->sites.chunked, shape, plan) &&
           complete_staged_plan(&scope->planner, plan, setting->wide, INT32_MAX);
}

static bool plan_lanes(const struct scope *scope, const struct setting *setting, struct plan *plan)
{
    const int threads = setting_threads(setting);
    if (!scope->lanes.loops.count || setting->block[X] != threads || threads < WARP_THREADS ||
        !is_power_of_two_up_to(threads, MAX_BLOCK_THREADS) || setting_copies(setting) > 1 ||
        setting->lanes < 2 || !is_power_of_two_up_to(setting->lanes, threads) ||
        (setting->wide && (setting->lanes < WARP_THREADS || !can_widen(plan->form, &scope->lanes))))
        return false;
    plan->widens = setting->wide;
    return spread_plan(&scope->planner, plan, &scope->lanes, setting->lanes, threads);
}

bool plan_setting(const struct space *space, const struct setting *setting, struct plan *plan)
{
    static bool (*const planners[METHODS])(const struct scope *, const struct setting *,
                                           struct plan *) = {[METHOD_DIRECT] = plan_direct,
                                                             [METHOD_STAGED] = plan_tiles,
                                                             [METHOD_TENSOR] = plan_products,
                                                             [METHOD_SPREAD] = plan_lanes};
    const struct scope *scope = &space->scopes[setting->restructured];
    const struct planner *planner = &scope->planner;
    if (!planner->form || !has_sound_shape(planner->form, setting))
        return false;
    *plan = simple_plan(planner, "tuned");
    if (!planners[setting->method](scope, setting, plan))
        return false;
    plan->is_tuned = true;
    plan->blocks_per_unit = setting->blocks_per_unit;
    /* A size class holds grids of every shape, and a block that hangs far over the edge is slow. */
    assume_blocks_are_used(planner, plan);
    plan_reductions(planner, plan);
    return !ir_is_int(plan->assumes, false);
}
