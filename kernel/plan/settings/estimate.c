/* The cost of a whole launch: that of one iteration (kernel/plan/cost.h), times the iterations that
 * its blocks cover, over the share of the device that they keep busy. */
#include "analysis/range.h"
#include "kernel/plan/cost.h"
#include "kernel/plan/settings/space.h"

#include <math.h>

/* What stands in for a number that the sample does not give. */
enum { USUAL_COUNT = 4096, USUAL_TRIPS = 64, USUAL_UNITS = 100 };

/* Of one multiprocessor. */
static const double UNIT_THREADS = 2048, UNIT_BLOCKS = 32, UNIT_REGISTERS = 65536,
                    UNIT_SHARED_BYTES = 220 * 1024;
static const double THREAD_REGISTERS = 28; /* Besides those of its copies. */

/* In the time of one multiply-add. */
static const double STREAMED_BYTE = 8, THREAD_START = 24, BLOCK_START = 4000, LANE_JOIN = 6;
/* Loads on their way at once, in words for each unit, that get half of what memory can give. */
static const double HALF_SATURATION = 400;

struct estimator {
    const struct plan *plan;
    const struct form *form;
    const struct sample *sample;
};

static double count_along(const struct estimator *estimator, int level)
{
    const struct ir_expr *count = estimator->form->grid.levels.items[level].count;
    return fmax((double)sampled(estimator->sample, estimator->form, count, USUAL_COUNT), 1);
}

static double trips_of(const struct estimator *estimator, const struct ir_stmt *loop)
{
    const struct form *form = estimator->form;
    struct range trips;
    if (!expr_range(form->accesses, trip_count(form->accesses, loop), &trips))
        return USUAL_TRIPS;
    return fmax((double)sampled(estimator->sample, form, trips.high, USUAL_COUNT), 1);
}

static double count_blocks(const struct estimator *estimator)
{
    const struct form *form = estimator->form;
    double blocks = 1;
    for (int level = 0; level < form->grid.levels.count; level++) {
        double tile = 1;
        for (int axis = 0; axis < AXES; axis++)
            if (form->axis_level[axis] == level)
                tile = estimator->plan->axes[axis].threads * estimator->plan->axes[axis].copies;
        blocks *= ceil(count_along(estimator, level) / tile);
    }
    return blocks;
}

static bool is_spread(const struct plan *plan, const struct ir_stmt *loop)
{
    VEC_EACH (spread, plan->lanes.loops)
        if (spread->loop == loop)
            return true;
    return false;
}

/* How often an iteration makes the access. Lanes past a loop's end count too. */
static double frequency_of(const struct estimator *estimator, const struct access *access)
{
    const double lanes = estimator->plan->lanes.count;
    double frequency = 1;
    for (int depth = estimator->form->grid.levels.count; depth < access->loops.count; depth++) {
        const struct ir_stmt *loop = access->loops.items[depth];
        const double trips = trips_of(estimator, loop);
        frequency *= is_spread(estimator->plan, loop) ? ceil(trips / lanes) * lanes : trips;
    }
    return frequency;
}

/* The threads of a warp that read side by side, and so share what memory delivers. */
static double threads_abreast(const struct estimator *estimator, const struct access *access)
{
    const struct plan *plan = estimator->plan;
    if (plan->lanes.are_neighbours && access->loops.count > plan->form->grid.levels.count)
        return plan->lanes.count;
    return is_scattered(plan->form, access) ? 1 : plan->axes[X].threads;
}

static double unstaged_cost(const struct estimator *estimator)
{
    const struct plan *plan = estimator->plan;
    const struct form *form = plan->form;
    const double lanes = plan->lanes.count, copies = plan_copies(plan);
    double cost = lanes * (THREAD_START / copies + LANE_JOIN * log2(lanes)), lengthening = 1;
    VEC_EACH (access, form->accesses->list) {
        const double frequency = frequency_of(estimator, access);
        lengthening = fmax(lengthening, frequency / fmax(access_frequency(form, access, NULL), 1));
        const double abreast = fmin(threads_abreast(estimator, access), WARP_THREADS);
        cost += frequency * (plan->widens ? 0.6 : 1) * cached_read_cost(abreast);
    }
    return cost + lengthening * work_of(form, form->grid.body);
}

static double staged_cost(const struct estimator *estimator)
{
    const struct plan *plan = estimator->plan;
    double cost = THREAD_START / plan_copies(plan);
    VEC_EACH (stage, plan->stages) {
        const double trips = stage->loop ? trips_of(estimator, stage->loop) : 1;
        /* The first chunks are waited for. */
        cost += stage_cost(plan, stage) *
                (trips + (stage->buffers - 1) * fmin(stage->chunk, trips)) *
                (stage->product ? 0.5 : 1);
    }
    return cost;
}

/* The bytes of an iteration that no cache can supply: once for each array that moves with every
 * loop around its access. */
static double streamed_bytes(const struct estimator *estimator)
{
    const struct form *form = estimator->form;
    double total = 0;
    VEC_EACH (array, form->loop->arrays) {
        double bytes[2] = {0};
        VEC_EACH (access, form->accesses->list) {
            bool moves = access->array == *array && !is_reduced(form, *array);
            struct poly stride;
            VEC_EACH (loop, access->loops)
                moves = moves && (!stride_along(form, access, *loop, &stride) ||
                                  stride.terms.count || VEC_LAST(access->loops) != *loop);
            if (moves)
                bytes[access->writes] = fmax(bytes[access->writes], (double)access->size);
        }
        total += bytes[0] + bytes[1];
    }
    return total;
}

static double resident_blocks(const struct plan *plan)
{
    double words = 1, bytes = 1;
    VEC_EACH (stage, plan->stages) {
        words = fmax(words, words_per_copy(plan->form, stage));
        bytes += (double)stage_bytes(stage);
    }
    const double threads = plan_threads(plan);
    const double registers = THREAD_REGISTERS + 1.5 * words * plan_copies(plan);
    const double blocks =
        fmin(fmin(UNIT_BLOCKS, UNIT_THREADS / threads),
             fmin(UNIT_REGISTERS / (threads * registers), UNIT_SHARED_BYTES / bytes));
    return fmax(floor(plan->blocks_per_unit ? fmin(blocks, plan->blocks_per_unit) : blocks), 1);
}

double estimate_plan(const struct plan *plan, const struct sample *sample)
{
    const struct estimator estimator = {plan, plan->form, sample};
    const double threads = plan_threads(plan), copies = plan_copies(plan);
    const double iterations = threads / plan->lanes.count * copies;
    const double rounds = ceil(count_blocks(&estimator) / (sample ? sample->units : USUAL_UNITS));
    const double resident = fmin(resident_blocks(plan), rounds);

    const double computing =
        plan->stages.count ? staged_cost(&estimator) : unstaged_cost(&estimator);
    const double moving = STREAMED_BYTE * streamed_bytes(&estimator);
    const double starts = plan->blocks_per_unit ? fmin(plan->blocks_per_unit, rounds) : rounds;
    /* Latency shows where few threads, with few copies, are there to hide it; and while a unit's
     * only block starts or waits, it is idle. */
    const double exposure =
        (1 + HALF_SATURATION / (resident * threads * sqrt(copies))) * (1 + 0.08 / resident);
    return (rounds * iterations * hypot(computing, moving) + starts * BLOCK_START) * exposure;
}
