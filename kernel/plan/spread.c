/* Plans that spread inner loops over lanes: as many as the loop is long and the device is idle. */
#include "analysis/range.h"
#include "ir/build.h"
#include "kernel/plan/batch.h"
#include "kernel/plan/plan.h"

enum { SPREAD_THREADS = 256, FEW_ITERATIONS = 1 << 16 };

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
    return 8 * (int64_t)threads + reduction_bytes(plan->form, threads) <= planner->shared_bytes;
}

static void add_plan(struct planner *planner, struct lanes lanes, int count, int min_trips,
                     int min_blocks, bool widens)
{
    struct arena *arena = planner->arena;
    const struct form *form = planner->form;
    struct plan plan = simple_plan(planner, "spread");
    if (!spread_plan(planner, &plan, &lanes, count,
                     lanes.are_neighbours ? SPREAD_THREADS : MAX_BLOCK_THREADS))
        return;
    plan.widens = widens;
    plan.min_blocks_per_100_units = min_blocks;
    struct range trips;
    if (trip_range(form->accesses, lanes.loops.items[0].loop, &trips))
        plan_assume(&plan, ir_binary_int(arena, IR_GE, trips.high, min_trips));
    else if (count > 8)
        return;
    plan_assume(&plan, ir_binary_int(arena, IR_GE, axis_count(form, X), plan.axes[X].threads / 4));
    if (!lanes.are_neighbours)
        plan_assume(&plan, ir_binary_int(arena, IR_LE, grid_iterations(form), FEW_ITERATIONS));
    VEC_PUSH(arena, planner->plans, plan);
}

void plan_spread(struct planner *planner)
{
    const struct lanes lanes = find_lanes(planner->form);
    if (!lanes.loops.count || planner->form->loop->has_block_clause)
        return;
    if (lanes.are_neighbours) {
        if (can_widen(planner->form, &lanes))
            add_plan(planner, lanes, WARP_THREADS, 16 * WARP_THREADS, 400, true);
        add_plan(planner, lanes, WARP_THREADS, 4 * WARP_THREADS, 400, false);
        add_plan(planner, lanes, SPREAD_THREADS, 2 * SPREAD_THREADS, 0, false);
        add_plan(planner, lanes, 8, 12, 0, false);
    } else {
        add_plan(planner, lanes, WARP_THREADS, 4 * WARP_THREADS, 0, false);
    }
}
