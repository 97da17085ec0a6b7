/* The cost of a whole launch on one multiprocessor, in the time of one thread's multiply-add.
 *
 * Three things take time side by side: computing (kernel/plan/cost.h, for what is staged), moving
 * what no cache holds, and starting blocks. Each slows down where too little is there to hide its
 * latency. The constants are an H100's; the tuner's search corrects for other devices. */
#include "analysis/range.h"
#include "kernel/plan/cost.h"
#include "kernel/plan/settings/space.h"
#include "kernel/plan/staging/sites.h"

#include <math.h>

/* What stands in for a number that the sample does not give. */
enum { USUAL_COUNT = 4096, USUAL_TRIPS = 64, USUAL_UNITS = 100 };

/* What one unit has room for. */
static const double UNIT_BLOCKS = 32, UNIT_REGISTERS = 65536, UNIT_SHARED_BYTES = 220 * 1024;
static const double THREAD_REGISTERS = 28; /* Besides those of its copies. */

static const double STREAMED_BYTE = 11, CACHE_LINE = 4, THREAD_START = 24, LANE_JOIN = 10,
                    BLOCK_START = 24000;
static const double PARTIAL_RESULT = 12000; /* One block joins those of all units, afterwards. */

/* With so few threads, or bytes on their way, latency costs as much as the work does. */
static const double STARVED_THREADS = 40, STARVED_BYTES = 8192;
static const double DEEPEST_LOADS = 8; /* That one thread has on their way. */

/* Shares of the time that are lost: while the last wave of blocks thins out; for each halving of a
 * warp's rows; and for each of the drawbacks that count_drawbacks knows. */
static const double TAIL_LOSS = 0.08, NARROW_LOSS = 0.04, DRAWBACK_LOSS = 0.07;

struct estimator {
    const struct plan *plan;
    const struct form *form;
    const struct sample *sample;
};

static double trips_of(const struct estimator *estimator, const struct ir_stmt *loop)
{
    const struct form *form = estimator->form;
    struct range trips;
    if (!trip_range(form->accesses, loop, &trips))
        return USUAL_TRIPS;
    return fmax((double)sampled(estimator->sample, form, trips.high, USUAL_COUNT), 1);
}

static double count_blocks(const struct estimator *estimator)
{
    const struct form *form = estimator->form;
    double blocks = 1;
    for (int level = 0; level < form->grid.levels.count; level++) {
        const struct ir_expr *count = form->grid.levels.items[level].count;
        double tile = 1;
        for (int axis = 0; axis < AXES; axis++)
            if (form->axis_level[axis] == level)
                tile = plan_span(estimator->plan, axis);
        blocks *=
            ceil(fmax((double)sampled(estimator->sample, form, count, USUAL_COUNT), 1) / tile);
    }
    return blocks;
}

static double resident_blocks(const struct plan *plan)
{
    double words = 1, bytes = 1;
    VEC_EACH (stage, plan->stages) {
        words = fmax(words, words_per_copy(plan->form, stage));
        bytes += (double)stage_bytes(stage);
    }
    const double threads = plan_threads(plan);
    const double registers = THREAD_REGISTERS + 1.5 * words * (plan_copies(plan) - 1);
    return fmax(
        floor(fmin(fmin(UNIT_BLOCKS, FULL_UNIT_THREADS / threads),
                   fmin(UNIT_REGISTERS / (threads * registers), UNIT_SHARED_BYTES / bytes))),
        1);
}

/* ---- Computing, for one iteration */

/* How often an iteration makes the access. */
static double frequency_of(const struct estimator *estimator, const struct access *access)
{
    double frequency = 1;
    for (int depth = estimator->form->grid.levels.count; depth < access->loops.count; depth++)
        frequency *= trips_of(estimator, access->loops.items[depth]);
    return frequency;
}

static bool moves_along(const struct form *form, const struct access *access,
                        const struct ir_stmt *loop)
{
    struct poly stride;
    return !stride_along(form, access, loop, &stride) || stride.terms.count;
}

/* Whether each iteration of the grid starts the loop around the access at its own place. */
static bool has_own_range(const struct form *form, const struct access *access)
{
    return access->loops.count > form->grid.levels.count &&
           !is_block_uniform(form, VEC_LAST(access->loops)->value);
}

/* The cache lines that one warp's access meets. */
static double lines_of(const struct plan *plan, const struct access *access)
{
    const struct form *form = plan->form;
    const bool is_inner = access->loops.count > form->grid.levels.count;
    if (plan->lanes.are_neighbours && is_inner)
        return fmax((double)WARP_THREADS / plan->lanes.count, 1);
    const double side_by_side = fmin(plan->axes[X].threads, WARP_THREADS);
    return is_scattered(form, access) || has_own_range(form, access) ? side_by_side
                                                                     : WARP_THREADS / side_by_side;
}

static double unstaged_cost(const struct estimator *estimator)
{
    const struct plan *plan = estimator->plan;
    const struct form *form = plan->form;
    const double lanes = plan->lanes.count;
    double cost = 0, lengthening = 1;
    VEC_EACH (access, form->accesses->list) {
        const double frequency = frequency_of(estimator, access);
        lengthening = fmax(lengthening, frequency / fmax(access_frequency(form, access, NULL), 1));
        cost += frequency * (CACHE_LINE * lines_of(plan, access) + (plan->widens ? 0.5 : 2));
    }
    /* Lanes wait for each other at a loop's end, and then join. */
    return cost + lengthening * work_of(form, form->grid.body) +
           lanes * (THREAD_START / plan_copies(plan) + LANE_JOIN * log2(lanes));
}

static double staged_cost(const struct estimator *estimator)
{
    const struct plan *plan = estimator->plan;
    double cost = THREAD_START / plan_copies(plan);
    VEC_EACH (stage, plan->stages) {
        const double trips = stage->loop ? trips_of(estimator, stage->loop) : 1;
        const double ahead = (stage->buffers - 1) * fmin(stage->chunk, trips);
        /* A tile that is loaded once is counted as moved. */
        cost += stage_cost(plan, stage) * (trips + ahead / 4) *
                (stage->product || !stage->loop ? 0.5 : 1);
    }
    return cost;
}

/* ---- Moving, for one iteration */

struct traffic {
    double bytes;
    double in_flight; /* Of one thread. */
};

/* An access that some loop around it leaves in place is served by a cache, and so is any but the
 * first to its array. */
static bool is_streamed(const struct form *form, const struct access *access)
{
    for (const struct access *other = form->accesses->list.items; other < access; other++)
        if (other->array == access->array && other->writes == access->writes)
            return false;
    if (has_own_range(form, access))
        return !is_scattered(form, access) && access->has_offset &&
               poly_mentions(access->offset, VEC_LAST(access->loops)->var);
    VEC_EACH (loop, access->loops)
        if (!moves_along(form, access, *loop))
            return false;
    return !array_is_reduced(form->loop, access->array);
}

static struct traffic find_traffic(const struct estimator *estimator)
{
    const struct plan *plan = estimator->plan;
    struct traffic traffic = {0};
    VEC_EACH (access, plan->form->accesses->list) {
        if (!is_streamed(plan->form, access))
            continue;
        const double frequency = frequency_of(estimator, access), size = (double)access->size;
        const double loads = plan_copies(plan) * fmax(frequency / plan->lanes.count, 1);
        traffic.bytes += frequency * size;
        if (!access->writes)
            traffic.in_flight += size * (plan->stages.count ? loads : fmin(loads, DEEPEST_LOADS));
    }
    return traffic;
}

/* ---- The whole */

static int count_drawbacks(const struct plan *plan)
{
    const bool has_stages = plan->stages.count, is_line = plan->form->grid.levels.count == 1;
    const bool cannot_load_ahead = has_stages && !plan->stages.items[0].loop;
    const bool has_too_many_copies =
        (has_stages ? plan->axes[X].copies : plan_copies(plan)) > DEEPEST_LOADS;
    const bool copies_share_nothing =
        !has_stages && !is_line && !plan->widens && plan->batch_axis == X;
    return cannot_load_ahead + has_too_many_copies + copies_share_nothing;
}

double estimate_plan(const struct plan *plan, const struct sample *sample)
{
    const struct estimator estimator = {plan, plan->form, sample};
    const double threads = plan_threads(plan);
    const double blocks = ceil(count_blocks(&estimator) / (sample ? sample->units : USUAL_UNITS));
    const double iterations = blocks * threads / plan->lanes.count * plan_copies(plan);
    const double starts = plan->blocks_per_unit ? fmin(plan->blocks_per_unit, blocks) : blocks;
    const double resident = fmin(resident_blocks(plan), starts), present = resident * threads;

    const struct traffic traffic = find_traffic(&estimator);
    const double computing =
        (plan->stages.count ? staged_cost(&estimator) : unstaged_cost(&estimator)) *
        (1 + STARVED_THREADS / present);
    const double moving =
        STREAMED_BYTE * traffic.bytes *
        (traffic.in_flight ? hypot(1, STARVED_BYTES / (present * traffic.in_flight)) : 1);
    const double time = cbrt(pow(iterations * computing, 3) + pow(iterations * moving, 3) +
                             pow(starts * BLOCK_START, 3));
    const double halvings =
        log2(WARP_THREADS / fmin(plan->axes[X].threads * plan->lanes.count, WARP_THREADS));
    const double joining = plan->form->loop->reductions.count ? starts * PARTIAL_RESULT : 0;
    return (time + joining) * (1 + TAIL_LOSS * resident / starts) * (1 + NARROW_LOSS * halvings) *
           (1 + DRAWBACK_LOSS * count_drawbacks(plan));
}
