#include "kernel/plan/spread.h"

#include "analysis/range.h"
#include "ir/build.h"
#include "kernel/plan/batch.h"
#include "kernel/plan/plan.h"
#include "kernel/plan/reductions.h"

enum {
    SPREAD_THREADS = 256,
    FEW_LANES = 8, /* The most for a loop whose length the launch cannot bound. */
    /* With fewer blocks, a whole one for each iteration is better. */
    MIN_WARP_BLOCKS = 400,
    /* Lanes that are not neighbours in memory pay only where the grid cannot fill the device. */
    SMALL_GRID = 1 << 16,
};

/* One way to spread a loop, and the launches that it is for. */
struct tier {
    int lanes, min_trips;
    int min_blocks; /* For each 100 units. */
    bool widens;
};

bool can_widen(const struct form *form, const struct lanes *lanes)
{
    const stream_list streams = find_streams(form, lanes->loops.items[0].loop);
    return lanes->are_neighbours && stream_run(&streams) > 1 && !lanes->share_elements;
}

bool spread_plan(const struct planner *planner, struct plan *plan, const struct lanes *lanes,
                 int count, int threads)
{
    plan->lanes = *lanes;
    plan->lanes.count = count;
    plan->axes[X].threads = threads / count;
    plan->axes[Y].threads = plan->axes[Z].threads = 1;
    /* OpenCL has lanes meet in shared memory. */
    return joining_bytes(threads) + reduction_bytes(plan->form, threads) <= planner->shared_bytes;
}

static void add_plan(struct planner *planner, struct lanes lanes, struct tier tier)
{
    struct arena *arena = planner->arena;
    const struct form *form = planner->form;
    struct plan plan = simple_plan(planner, "spread");
    if (!spread_plan(planner, &plan, &lanes, tier.lanes,
                     lanes.are_neighbours ? SPREAD_THREADS : MAX_BLOCK_THREADS))
        return;
    plan.widens = tier.widens;
    plan.min_blocks_per_100_units = tier.min_blocks;
    struct range trips;
    if (trip_range(form->accesses, lanes.loops.items[0].loop, &trips))
        plan_assume(&plan, ir_binary_int(arena, IR_GE, trips.high, tier.min_trips));
    else if (tier.lanes > FEW_LANES)
        return;
    plan_assume(&plan, ir_binary_int(arena, IR_GE, axis_count(form, X), plan.axes[X].threads / 4));
    if (!lanes.are_neighbours)
        plan_assume(&plan, ir_binary_int(arena, IR_LE, grid_iterations(form), SMALL_GRID));
    VEC_PUSH(arena, planner->plans, plan);
}

void plan_spread(struct planner *planner)
{
    const struct lanes lanes = find_lanes(planner->form);
    if (!lanes.loops.count || planner->form->loop->has_block_clause)
        return;
    if (!lanes.are_neighbours) {
        add_plan(planner, lanes,
                 (struct tier){.lanes = WARP_THREADS, .min_trips = 4 * WARP_THREADS});
        return;
    }
    static const struct tier tiers[] = {
        {.lanes = WARP_THREADS,
         .min_trips = 16 * WARP_THREADS,
         .min_blocks = MIN_WARP_BLOCKS,
         .widens = true},
        {.lanes = WARP_THREADS, .min_trips = 4 * WARP_THREADS, .min_blocks = MIN_WARP_BLOCKS},
        {.lanes = SPREAD_THREADS, .min_trips = 2 * SPREAD_THREADS},
        {.lanes = FEW_LANES, .min_trips = 3 * FEW_LANES / 2},
    };
    for (int at = 0; at < COUNT_OF(tiers); at++)
        if (!tiers[at].widens || can_widen(planner->form, &lanes))
            add_plan(planner, lanes, tiers[at]);
}
