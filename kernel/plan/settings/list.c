/* Lists a loop's settings: every number a power of two, in the range where one has ever won. */
#include "kernel/plan/settings/space.h"

#include <math.h>
#include <stdlib.h>

/* The best are kept up to the first number. So are the second of each method, in any case. */
enum { MOST_KEPT = 300, FEWEST_KEPT = 8 };

/* The estimates are rough, so only a setting that looks this many times as slow as the best cannot
 * win. */
static const double HOPELESS = 2.5;

/* The least that a block has along x, and the most along z. */
enum { NARROWEST_BLOCK = 8, DEEPEST_BLOCK = 4 };

/* A CPU has few registers, and its OpenCL takes minutes to compile a large register tile. */
enum { MOST_CPU_COPIES = 8 };

struct lister {
    const struct space *space;
    const struct sample *sample;
    const struct form *form;
    setting_list found;
};

static bool suits_device(const struct lister *lister, const struct plan *plan)
{
    const bool needs_cuda =
        plan_staged_bytes(plan) > lister->space->scopes[0].planner.shared_bytes ||
        plan_has_product(plan);
    return (lister->sample->is_cuda || !needs_cuda) &&
           (lister->sample->is_gpu || plan_copies(plan) <= MOST_CPU_COPIES);
}

static bool add_setting(struct lister *lister, struct setting setting)
{
    const struct sample *sample = lister->sample;
    struct plan plan;
    if (!plan_setting(lister->space, &setting, &plan) ||
        !sampled(sample, plan.form, plan.assumes, true) || (sample && !suits_device(lister, &plan)))
        return false;
    VEC_PUSH(plan.form->arena, lister->found,
             (struct estimated_setting){setting, estimate_plan(&plan, sample)});
    return true;
}

/* A loop that reduces strides over its grid in any case. Another gains by that only on a line. */
static void add_grids(struct lister *lister, struct setting setting)
{
    const struct form *form = lister->form;
    const int filling = FULL_UNIT_THREADS / setting_threads(&setting);
    const bool reduces = form_reduces(form);
    if (!reduces && !add_setting(lister, setting))
        return;
    for (int halves = reduces ? 1 : 8; halves <= 8 && (reduces || form->grid.levels.count == 1);
         halves *= 2) {
        setting.blocks_per_unit = filling * halves / 2;
        add_setting(lister, setting);
    }
}

static void add_direct(struct lister *lister, struct setting setting)
{
    const int *copies = setting.copies;
    const bool is_line = lister->form->grid.levels.count == 1;
    setting.method = METHOD_DIRECT;
    if (copies[Y] > 1 && copies[Z] > 1)
        return;
    if (is_line || copies[X] == 1 || copies[X] == setting_copies(&setting))
        add_grids(lister, setting);
    setting.wide = true;
    add_grids(lister, setting);
}

/* Wide copies into a tile cost nothing where the launch allows them. */
static void add_either_width(struct lister *lister, struct setting setting)
{
    setting.wide = true;
    if (add_setting(lister, setting) && lister->sample)
        return;
    setting.wide = false;
    add_setting(lister, setting);
}

static void add_staged(struct lister *lister, struct setting setting)
{
    const struct scope *scope = &lister->space->scopes[setting.restructured];
    setting.method = METHOD_STAGED;
    if (scope->sites.whole.count)
        add_either_width(lister, setting);
    if (!scope->sites.chunked.count)
        return;
    const bool is_line = lister->form->grid.levels.count == 1;
    const int64_t trips = constant_trips(lister->form, scope->sites.chunked.items[0].loop);
    const int shortest = trips >= 0 && trips < 64 ? 4 : is_line ? 32 : 8;
    for (setting.chunk = shortest; setting.chunk <= (is_line ? MAX_SETTING_CHUNK : 64);
         setting.chunk *= 2) {
        const bool is_whole = trips >= 0 && setting.chunk >= trips;
        for (setting.buffers = 1; setting.buffers <= (is_whole ? 1 : 3); setting.buffers++) {
            setting.method = METHOD_STAGED;
            add_either_width(lister, setting);
            setting.method = METHOD_TENSOR;
            add_either_width(lister, setting);
        }
        if (is_whole)
            break;
    }
}

static void add_spread(struct lister *lister, struct setting setting)
{
    setting.method = METHOD_SPREAD;
    for (setting.lanes = 2; setting.lanes <= setting.block[X]; setting.lanes *= 2) {
        for (int wide = 0; wide < 2; wide++) {
            setting.wide = wide;
            add_grids(lister, setting);
        }
    }
}

static void add_block(struct lister *lister, struct setting setting)
{
    int *copies = setting.copies;
    const int most_y = lister->form->axis_level[Y] < 0 ? 1 : MAX_SETTING_COPIES,
              most_z = lister->form->axis_level[Z] < 0 ? 1 : MAX_SETTING_COPIES;
    for (copies[Z] = 1; copies[Z] <= most_z; copies[Z] *= 2) {
        for (copies[Y] = 1; copies[Y] <= most_y; copies[Y] *= 2) {
            for (copies[X] = 1; copies[X] <= MAX_SETTING_COPIES; copies[X] *= 2) {
                add_direct(lister, setting);
                add_staged(lister, setting);
            }
        }
    }
    copies[X] = copies[Y] = copies[Z] = 1;
    add_spread(lister, setting);
}

static void add_blocks(struct lister *lister, struct setting setting)
{
    const struct form *form = lister->form;
    int *block = setting.block;
    if (form->loop->has_block_clause) {
        for (int axis = 0; axis < AXES; axis++)
            block[axis] = (int)fmax(fmin((double)form->loop->block[axis], MAX_BLOCK_THREADS), 1);
        add_block(lister, setting);
        return;
    }
    const int most_y = form->axis_level[Y] < 0 ? 1 : WARP_THREADS,
              most_z = form->axis_level[Z] < 0 ? 1 : DEEPEST_BLOCK;
    for (block[Z] = 1; block[Z] <= most_z; block[Z] *= 2)
        for (block[Y] = 1; block[Y] <= most_y; block[Y] *= 2)
            for (block[X] = NARROWEST_BLOCK; setting_threads(&setting) <= MAX_BLOCK_THREADS;
                 block[X] *= 2)
                if (setting_threads(&setting) >= WARP_THREADS)
                    add_block(lister, setting);
}

/* qsort is not stable, so equal estimates go by their settings' places in one array. */
static int by_estimate(const void *first, const void *second)
{
    const struct estimated_setting *a = *(struct estimated_setting *const *)first,
                                   *b = *(struct estimated_setting *const *)second;
    return a->estimate != b->estimate ? (a->estimate > b->estimate) - (a->estimate < b->estimate)
                                      : (a > b) - (a < b);
}

static setting_list ranked(struct arena *arena, const setting_list *found, bool prunes)
{
    struct estimated_setting **order = NEW_ARRAY(arena, struct estimated_setting *, found->count);
    for (int at = 0; at < found->count; at++)
        order[at] = &found->items[at];
    qsort(order, (size_t)found->count, sizeof(struct estimated_setting *), by_estimate);

    setting_list kept = {0};
    int counts[METHODS] = {0};
    for (int at = 0; at < found->count; at++) {
        const bool may_win = at < MOST_KEPT && order[at]->estimate <= HOPELESS * order[0]->estimate;
        if (counts[order[at]->setting.method]++ < FEWEST_KEPT || may_win || !prunes)
            VEC_PUSH(arena, kept, *order[at]);
    }
    return kept;
}

setting_list list_settings(const struct space *space, const struct sample *sample)
{
    struct lister lister = {.space = space, .sample = sample};
    for (int at = 0; at < COUNT_OF(space->scopes) && space->scopes[at].planner.form; at++) {
        lister.form = space->scopes[at].planner.form;
        add_blocks(&lister, (struct setting){.restructured = at});
    }
    return lister.form ? ranked(lister.form->arena, &lister.found, sample) : lister.found;
}
