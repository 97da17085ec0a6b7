#include "kernel/plan/staging/search.h"

#include "kernel/plan/cost.h"
#include "kernel/plan/reductions.h"
#include "kernel/plan/staging/layout.h"
#include "kernel/plan/staging/sites.h"
#include "support/integer.h"

#include <math.h>

enum {
    MAX_COPIES = 8, /* Along one axis. */
    MAX_CHUNK = 512,
    MAX_NESTED_CHUNK = 32,
    MAX_CLAUSE_ITERATIONS = 16384, /* Of a block whose shape a clause gives. */
    /* Of one step of a stage, for all copies. More would not stay in the instruction cache. */
    MAX_COPIES_WORK = 2100,
    /* Several blocks must fit on a unit for one to load while another computes. */
    UNBUFFERED_BYTES = 36 * 1024,
};

/* A longer chunk must bring the cost down to this share. */
static const double LONGER_CHUNK_COST = 0.985;
/* What each doubling adds to the cost: of a thread's copies, and of a block's longest side. */
static const double COPIES_PENALTY = 0.012, LENGTH_PENALTY = 0.002;

/* The blocks that are tried. */
static const int shapes[][AXES] = {
    {256, 1, 1}, {16, 16, 1}, {32, 8, 1},  {64, 4, 1}, {8, 32, 1}, {32, 4, 2},
    {16, 4, 4},  {8, 4, 8},   {128, 1, 1}, {32, 4, 1}, {32, 2, 2}, {16, 4, 2},
    {64, 1, 1},  {8, 8, 1},   {8, 1, 1},   {4, 2, 1},  {2, 1, 1},
};

int64_t block_iterations(const struct plan *plan)
{
    return (int64_t)plan_threads(plan) * plan_copies(plan);
}

/* The cheapest chunk that fits; infinity if none does. A longer one must earn its memory. */
static double choose_chunk(const struct plan *plan, const struct stage *site, int64_t bytes,
                           struct stage *best)
{
    const int64_t trips = site->loop ? constant_trips(plan->form, site->loop) : 1;
    double best_cost = INFINITY;
    /* A loop inside another is mostly one side of a window, and short. */
    const loop_list *loops = &site->tiles.items[0].members.items[0].access->loops;
    const bool is_nested = site->loop && loops->items[plan->form->grid.levels.count] != site->loop;
    for (int chunk = 1;
         chunk <= (is_nested ? MAX_NESTED_CHUNK : MAX_CHUNK) && (trips < 0 || chunk < 2 * trips);
         chunk *= 2) {
        const bool is_whole = trips >= 0 && chunk >= trips;
        for (int buffers = is_whole ? 1 : 2; buffers > 0; buffers--) {
            const struct stage stage =
                sized_stage(plan, site, is_whole ? (int)trips : chunk, buffers);
            if (stage_bytes(&stage) > (buffers == 1 ? min_of(bytes, UNBUFFERED_BYTES) : bytes))
                continue;
            const double cost = stage_cost(plan, &stage);
            if (cost < LONGER_CHUNK_COST * best_cost) {
                best_cost = cost;
                *best = stage;
            }
            break;
        }
    }
    return best_cost;
}

/* How much the idle iterations of edge tiles add to the cost, where the counts are known. */
static double padding_factor(const struct plan *plan)
{
    double factor = 1;
    for (int axis = 0; axis < AXES; axis++) {
        const struct ir_expr *count = axis_count(plan->form, axis);
        const double tile = plan_span(plan, axis);
        if (count->kind == IR_INT && count->integer > 0)
            factor *= ceil((double)count->integer / tile) * tile / (double)count->integer;
    }
    return factor;
}

/* Where no tile depends on the block's shape, a compact one suits more sizes. */
static double shape_factor(const struct plan *plan)
{
    int longest = 1;
    for (int axis = 0; axis < AXES; axis++) {
        VEC_EACH (stage, plan->stages)
            VEC_EACH (tile, stage->tiles)
                if (tile_term_of(tile, axis))
                    return 1;
        longest = (int)max_of(longest, plan_span(plan, axis));
    }
    return plan->form->grid.levels.count > 1 ? 1 + LENGTH_PENALTY * log2(longest) : 1;
}

/* The registers for a thread's copies. A unit has 64 Ki of them, and a thread needs others too. */
static int searched_tile_words(const struct plan *plan)
{
    return plan_threads(plan) > 512 ? 16 : 64;
}

bool copies_fit(const struct plan *plan, const struct stage *site, int words)
{
    const struct form *form = plan->form;
    const int copies = plan_copies(plan);
    return copies == 1 || (copies * words_per_copy(form, site) <= words &&
                           copies * work_of(form, stage_body(form, site)) <= MAX_COPIES_WORK);
}

static void try_sites(struct search *search, struct plan plan, const stage_list *sites)
{
    const struct form *form = plan.form;
    const int64_t reducing = reduction_bytes(form, plan_threads(&plan));
    int64_t bytes = search->planner->shared_bytes;
    bytes -= reducing < bytes / 2 ? reducing : 0;
    double cost = 0;
    for (int at = 0; at < sites->count; at++) {
        const struct stage *site = &sites->items[at];
        struct stage stage;
        if (!copies_fit(&plan, site, searched_tile_words(&plan)))
            return;
        if (plan_copies(&plan) > 1 && form->grid.levels.count == 1 &&
            !copies_overlap(stage_body(form, site)))
            return;
        const double each = choose_chunk(&plan, site, bytes / (sites->count - at), &stage);
        if (isinf(each))
            return;
        const int64_t trips = site->loop ? constant_trips(form, site->loop) : 1;
        cost += each * (trips < 0 ? MAX_CHUNK : (double)trips);
        bytes -= stage_bytes(&stage);
        VEC_PUSH(form->arena, plan.stages, stage);
    }
    /* More copies mean fewer threads on a unit, which must be paid for. */
    cost *= padding_factor(&plan) * (1 + COPIES_PENALTY * log2(plan_copies(&plan)));
    cost *= shape_factor(&plan);
    if (sites->count && cost < search->best_cost) {
        search->best_cost = cost;
        search->best = plan;
    }
}

static int widest_element(const stage_list *sites)
{
    int64_t widest = 4;
    VEC_EACH (site, *sites)
        VEC_EACH (tile, site->tiles)
            widest = max_of(widest, tile->type->size);
    return (int)widest;
}

static bool only_transposes(const stage_list *sites)
{
    VEC_EACH (site, *sites)
        VEC_EACH (tile, site->tiles)
            if (site->loop || !is_transposed(tile))
                return false;
    return true;
}

void shape_register_tile(struct plan *plan, const stage_list *sites, const int shape[AXES],
                         const int copies[AXES])
{
    for (int axis = 0; axis < AXES; axis++)
        plan->axes[axis] = (struct axis_plan){shape[axis], copies[axis], copies[axis]};
    const bool only_moves = only_transposes(sites);
    const int vector = only_moves ? 1 : WIDEST_ACCESS / widest_element(sites);
    plan->axes[X].run = copies[X] < vector ? copies[X] : vector;
    plan->axes[Y].run = only_moves ? 1 : copies[Y];
}

static void try_register_tile(struct search *search, const int shape[AXES], const int copies[AXES])
{
    struct plan plan = simple_plan(search->planner, "tiled");
    for (int axis = 0; axis < AXES; axis++)
        if (plan.form->axis_level[axis] < 0 && shape[axis] * copies[axis] > 1)
            return;
    const stage_list *sites = search->tried;
    shape_register_tile(&plan, sites, shape, copies);
    if (block_iterations(&plan) > search->limits.max_iterations)
        return;
    if (!only_transposes(sites) || shape[X] >= WARP_THREADS ||
        plan_threads(&plan) < 8 * WARP_THREADS)
        try_sites(search, plan, sites);
}

static void try_shape(struct search *search, const int shape[AXES])
{
    int copies[AXES];
    for (copies[Z] = 1; copies[Z] <= MAX_COPIES; copies[Z] *= 2)
        for (copies[Y] = 1; copies[Y] <= MAX_COPIES; copies[Y] *= 2)
            for (copies[X] = 1; copies[X] <= MAX_COPIES; copies[X] *= 2)
                try_register_tile(search, shape, copies);
}

static bool search_sites(struct search *search, struct limits limits, const stage_list *sites)
{
    const struct ir_loop *loop = search->planner->form->loop;
    search->limits = limits;
    search->tried = sites;
    search->best_cost = INFINITY;
    if (loop->has_block_clause) {
        int shape[AXES];
        for (int axis = 0; axis < AXES; axis++)
            shape[axis] = loop->block[axis] > MAX_BLOCK_THREADS ? 0
                          : loop->block[axis]                   ? (int)loop->block[axis]
                                                                : 1;
        const int threads = shape[X] * shape[Y] * shape[Z];
        if (loop->block[X] && threads && threads <= MAX_BLOCK_THREADS) {
            search->limits.max_iterations = min_of(limits.max_iterations, MAX_CLAUSE_ITERATIONS);
            try_shape(search, shape);
        }
    }
    for (int at = 0; at < COUNT_OF(shapes) && !loop->has_block_clause; at++) {
        const int threads = shapes[at][X] * shapes[at][Y] * shapes[at][Z];
        if (threads == limits.threads)
            try_shape(search, shapes[at]);
    }
    return !isinf(search->best_cost);
}

bool search_within(struct search *search, struct limits limits)
{
    return search_sites(search, limits, &search->sites.whole) ||
           search_sites(search, limits, &search->sites.chunked);
}

/* A body that is staged whole cannot load ahead. If it has work to do, it is better in many small
 * blocks, which load while others compute. */
bool search_largest(struct search *search)
{
    static const int threads[] = {256, 128, 64, 8, 2};
    if (!only_transposes(&search->sites.whole) &&
        search_sites(search, (struct limits){128, INT32_MAX}, &search->sites.whole))
        return true;
    for (int at = 0; at < COUNT_OF(threads); at++)
        if (search_within(search, (struct limits){threads[at], INT32_MAX}))
            return true;
    return false;
}
