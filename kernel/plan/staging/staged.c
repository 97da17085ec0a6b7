#include "kernel/plan/staging/staged.h"

#include "analysis/range.h"
#include "ir/build.h"
#include "kernel/plan/cost.h"
#include "kernel/plan/staging/layout.h"
#include "kernel/plan/staging/search.h"
#include "kernel/plan/staging/sites.h"
#include "kernel/plan/staging/tensor.h"
#include "support/integer.h"

enum {
    FILLING_BLOCKS = 90, /* For each 100 units. With fewer, a smaller tile is better. */
    /* A grid no larger, with an inner loop this long, is left to the spread kernels. */
    FEW_ITERATIONS = 16384,
    MANY_TRIPS = 4096,
    FEWEST_PAYING_TRIPS = 16, /* Of a staged loop, unless they fill a chunk. */
    MOST_TRIPS = 1 << 30,     /* The kernel counts them in an int. */
    LARGE_SHARED_BYTES = 96 * 1024,
};

/* Staging must divide the loads by this. */
static const double WORTHWHILE_SAVING = 2.5;
/* Below this reuse, the caches serve a halo as well as a tile does. */
static const double WORTHWHILE_HALO_REUSE = 12;
/* A chunk that needs more than the usual shared memory must bring the cost down to this share. */
static const double LARGE_CHUNK_COST = 0.99;

/* ---- What one plan assumes */

/* Every site's loop has a bound. */
static const struct ir_expr *longest_trips(const struct form *form, const struct ir_stmt *loop)
{
    struct range trips = {0};
    trip_range(form->accesses, loop, &trips);
    return trips.high;
}

static bool must_pay(const struct planner *planner)
{
    return !planner->options->stage_always && !planner->form->loop->has_block_clause;
}

void assume_blocks_are_used(const struct planner *planner, struct plan *plan)
{
    for (int axis = 0; axis < AXES && must_pay(planner); axis++)
        if (plan_span(plan, axis) > 1)
            plan_assume(plan, ir_binary_int(planner->arena, IR_GT, axis_count(plan->form, axis),
                                            plan_span(plan, axis) / 3));
}

bool complete_staged_plan(const struct planner *planner, struct plan *plan, bool widens,
                          int64_t most_bytes)
{
    struct arena *arena = planner->arena;
    const struct form *form = plan->form;
    const stage_list sites = plan->stages;
    plan->widens = widens;
    plan->batch_axis = widens && plan->axes[X].run > 1 ? X : -1;
    plan->stages = (stage_list){0};
    VEC_EACH (site, sites) {
        const struct stage stage = sized_stage(plan, site, site->chunk, site->buffers);
        VEC_PUSH(arena, plan->stages, stage);
        VEC_EACH (tile, stage.tiles)
            plan_assume(plan, tile->assumes);
        if (stage.loop)
            plan_assume(plan,
                        ir_binary_int(arena, IR_LE, longest_trips(form, stage.loop), MOST_TRIPS));
        if (stage.loop && must_pay(planner))
            plan_assume(plan, ir_binary_int(arena, IR_GE, longest_trips(form, stage.loop),
                                            min_of(stage.chunk, FEWEST_PAYING_TRIPS)));
    }
    assume_blocks_are_used(planner, plan);
    if (form->grid.levels.count > AXES) { /* No tile may straddle a folded level. */
        const struct ir_expr *left_over =
            ir_binary_int(arena, IR_MOD, axis_count(form, Z), plan_span(plan, Z));
        plan_assume(plan, ir_binary_int(arena, IR_EQ, left_over, 0));
    }
    return plan_staged_bytes(plan) <= most_bytes;
}

int count_tables(const struct plan *plan)
{
    struct plan trial = *plan;
    int count = 0;
    trial.has_tables = true;
    VEC_EACH (site, plan->stages) {
        const struct stage stage = sized_stage(&trial, site, site->chunk, site->buffers);
        VEC_EACH (tile, stage.tiles)
            count += !stage.loop && tile->is_table;
    }
    return count;
}

int64_t most_staged_bytes(const struct planner *planner, const struct plan *plan)
{
    if (plan->stages.count > 1 || !plan->stages.items[0].loop || form_reduces(planner->form))
        return planner->shared_bytes;
    return allowed_shared_bytes(planner->options, LARGE_SHARED_BYTES);
}

/* ---- The plans of each size */

static void add_plan(struct planner *planner, struct plan plan, bool widens, int64_t most_bytes)
{
    if (complete_staged_plan(planner, &plan, widens, most_bytes))
        VEC_PUSH(planner->arena, planner->plans, plan);
}

/* Where the usual shared memory is what kept a chunk short, one of twice the length halves the
 * barriers and the work of fetching. */
static void add_long_chunks(struct planner *planner, struct plan plan)
{
    const int64_t allowed = most_staged_bytes(planner, &plan);
    const struct stage *stage = &plan.stages.items[0];
    const struct stage longer = sized_stage(&plan, stage, 2 * stage->chunk, stage->buffers);
    const int64_t bytes = stage_bytes(&longer);
    if (bytes <= planner->shared_bytes || bytes > allowed ||
        stage_cost(&plan, &longer) > LARGE_CHUNK_COST * stage_cost(&plan, stage))
        return;
    plan.stages = (stage_list){0};
    VEC_PUSH(planner->arena, plan.stages, longer);
    plan_assume(&plan,
                ir_binary_int(planner->arena, IR_GE, longest_trips(planner->form, stage->loop),
                              8 * (int64_t)longer.chunk));
    add_plan(planner, plan, true, allowed);
    add_plan(planner, plan, false, allowed);
}

/* A large tile is not worth more than a fifth of idle iterations, where a smaller has fewer. */
static void yield_to_smaller(struct plan *plan, const struct plan *smallest)
{
    struct arena *arena = plan->form->arena;
    for (int axis = 0; axis < AXES; axis++) {
        const int tile = plan_span(plan, axis);
        const struct ir_expr *count = axis_count(plan->form, axis);
        const struct ir_expr *idle =
            ir_binary_int(arena, IR_MOD,
                          ir_binary(arena, IR_SUB, ir_int(arena, &ir_i64, tile),
                                    ir_binary_int(arena, IR_MOD, count, tile)),
                          tile);
        if (tile > plan_span(smallest, axis))
            plan_assume(plan,
                        ir_binary(arena, IR_LE, ir_binary_int(arena, IR_MUL, idle, 4), count));
    }
}

/* A few iterations with a very long loop fill the device only if it is spread. */
static void yield_to_lanes(struct plan *plan)
{
    const struct form *form = plan->form;
    const struct ir_stmt *loop = plan->stages.items[0].loop;
    if (loop && find_lanes(form).loops.count)
        plan_assume(
            plan,
            ir_binary(form->arena, IR_OR,
                      ir_binary_int(form->arena, IR_GT, grid_iterations(form), FEW_ITERATIONS),
                      ir_binary_int(form->arena, IR_LT, longest_trips(form, loop), MANY_TRIPS)));
}

/* A large and a small tile for the matrix unit, where the loop is a product that suits it. */
static void add_products(struct planner *planner, const stage_list *sites)
{
    struct plan plan;
    if (tensor_plan(planner, sites, (struct tensor_shape){8, 8, 32, 2}, &plan)) {
        plan.min_blocks_per_100_units = 100;
        add_plan(planner, plan, true, INT32_MAX);
        add_plan(planner, plan, false, INT32_MAX);
    }
    if (tensor_plan(planner, sites, (struct tensor_shape){4, 4, 16, 3}, &plan)) {
        plan.min_blocks_per_100_units = 50;
        add_plan(planner, plan, true, INT32_MAX);
    }
}

/* The best plan, in each variant that some launch may prefer. */
static void add_largest(struct planner *planner, struct plan largest)
{
    largest.min_blocks_per_100_units = FILLING_BLOCKS;
    add_long_chunks(planner, largest);
    struct plan with_tables = largest;
    with_tables.has_tables = count_tables(&largest) == 1;
    add_plan(planner, with_tables, true, planner->shared_bytes);
    if (with_tables.has_tables)
        add_plan(planner, largest, true, planner->shared_bytes);
    add_plan(planner, with_tables, false, planner->shared_bytes);
}

/* A smaller tile, and then blocks small enough for the block rule to allow on short loops. */
static void add_smaller(struct planner *planner, struct search search)
{
    const bool is_line = planner->form->grid.levels.count == 1;
    const int threads = plan_threads(&search.best);
    const struct limits tiers[] = {
        {threads, block_iterations(&search.best) / (is_line ? 2 : 4)},
        {64, is_line ? 64 : 1024},
        {8, 32}, /* It never pays, so only --stage=always gets it. */
    };
    for (int tier = 0; tier < COUNT_OF(tiers) - !planner->options->stage_always; tier++) {
        if ((tier && tiers[tier].threads >= threads) || !search_within(&search, tiers[tier]))
            continue;
        search.best.min_blocks_per_100_units = FILLING_BLOCKS;
        add_plan(planner, search.best, false, planner->shared_bytes);
    }
}

static void add_tiers(struct planner *planner, const struct search *search)
{
    const bool has_block_clause = planner->form->loop->has_block_clause;
    const int first = planner->plans.count;
    add_products(planner, &search->sites.chunked);
    add_largest(planner, search->best);
    if (!has_block_clause)
        add_smaller(planner, *search);
    for (int at = first; at < planner->plans.count; at++) {
        struct plan *plan = &planner->plans.items[at], *last = &VEC_LAST(planner->plans);
        if (plan == last || has_block_clause) /* It has no smaller tile to yield to. */
            plan->min_blocks_per_100_units = 0;
        if (must_pay(planner) && plan == last)
            yield_to_lanes(plan);
        else if (must_pay(planner))
            yield_to_smaller(plan, last);
    }
}

/* ---- Whether to stage at all */

static bool pays(const struct form *form, const stage_list *sites)
{
    VEC_EACH (site, *sites) {
        double reads = 0, loads = 0, best_reuse = 0;
        const struct tile *tile;
        VEC_EACH (access, form->accesses->list) {
            if (!block_holds(stage_body(form, site), access))
                continue;
            const double frequency = access_frequency(form, access, site->loop);
            const bool is_in_tile = staged_member(site, access->place, &tile);
            const double reuse = is_in_tile ? tile_reuse(form, site, tile) : 1;
            if (is_in_tile && is_transposed(tile) && (!site->loop || !find_lanes(form).loops.count))
                return true;
            reads += frequency;
            loads += frequency / reuse;
            best_reuse =
                is_in_tile && tile_term_of(tile, X) && reuse > best_reuse ? reuse : best_reuse;
        }
        if (reads > WORTHWHILE_SAVING * loads &&
            (site->loop || best_reuse >= WORTHWHILE_HALO_REUSE))
            return true;
    }
    return false;
}

static void explain_unstaged(struct planner *planner, const struct search *search,
                             const char *why_none)
{
    const struct form *form = planner->form;
    VEC_EACH (array, form->loop->arrays) {
        const bool is_reused =
            is_staged(&search->sites.chunked, *array) || is_staged(&search->sites.whole, *array);
        const char *why = NULL;
        bool is_in_tile = !why_none && is_staged(&search->best.stages, *array);
        VEC_EACH (plan, planner->plans) /* Perhaps of a better form. */
            is_in_tile |= is_staged(&plan->stages, *array);
        if (array_is_reduced(form->loop, *array) || is_in_tile)
            continue;
        VEC_EACH (access, form->accesses->list) {
            if (access->array != *array || why)
                continue;
            why = why_untiled(form, access);
            VEC_EACH (loop, access->loops)
                if (!why && form_level_of(form, (*loop)->var) < 0 && !runs_in_step(form, *loop))
                    why = "it is read in a loop whose range differs between threads";
            if (!why)
                why = is_reused && why_none ? why_none
                                            : "a block's threads do not reuse its elements";
        }
        if (why)
            plan_remark(planner, "'%s' is not staged: %s", array_name(*array), why);
    }
}

void plan_staged(struct planner *planner)
{
    const struct form *form = planner->form;
    struct search search = {.planner = planner, .sites = find_sites(form)};
    const char *why_none = NULL;
    if (!planner->shared_bytes)
        why_none = "--shared-mem=0";
    else if (!planner->options->stage_always &&
             !pays(form, search.sites.whole.count ? &search.sites.whole : &search.sites.chunked))
        why_none = "the caches serve its reuse as well (--stage=always stages it)";
    else if (search_largest(&search))
        add_tiers(planner, &search);
    else
        why_none = form->loop->has_block_clause
                       ? "no tile fits the block clause and the shared memory"
                       : "its smallest tile does not fit in shared memory (see --shared-mem)";
    explain_unstaged(planner, &search, why_none);
}
