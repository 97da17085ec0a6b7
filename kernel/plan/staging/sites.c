#include "kernel/plan/staging/sites.h"

#include "analysis/range.h"
#include "kernel/plan/cost.h"
#include "kernel/plan/staging/layout.h"
#include "support/integer.h"

/* With fewer reads for each load, a tile that is not transposed gains nothing. */
static const double LEAST_REUSE = 1.5;

static bool differs_in_block(const struct ir_expr *expr, void *context)
{
    const struct form *form = context;
    if (expr->kind != IR_VAR)
        return ir_is_place(expr);
    return expr->var->storage != IR_VALUE &&
           (!table_get(&form->accesses->indices, expr->var) || form_level_of(form, expr->var) >= 0);
}

bool is_block_uniform(const struct form *form, const struct ir_expr *expr)
{
    return !ir_any_expr(see_through(form->accesses, expr), differs_in_block, (void *)form);
}

bool runs_in_step(const struct form *form, const struct ir_stmt *loop)
{
    return is_block_uniform(form, trip_count(form->accesses, loop)) &&
           !(ir_exits(&loop->body) & IR_JUMPS);
}

bool is_divisible(const ir_block *block)
{
    for (int at = 0; at < block->count; at++) {
        const ir_block alone = ir_slice(block, at, at + 1);
        if (ir_exits(&alone))
            return false;
    }
    return true;
}

double tile_reuse(const struct form *form, const struct stage *site, const struct tile *tile)
{
    static const int threads[AXES][AXES] = {{256, 1, 1}, {32, 32, 1}, {32, 8, 8}};
    const int levels = form->grid.levels.count;
    struct plan typical = {.form = form};
    for (int axis = 0; axis < AXES; axis++)
        typical.axes[axis] = (struct axis_plan){threads[min_of(levels, AXES) - 1][axis], 1, 1};
    const struct stage stage = {.loop = site->loop, .chunk = site->loop ? WARP_THREADS : 1};
    const struct tile sized = sized_tile(&typical, &stage, tile);
    double reads = 0;
    VEC_EACH (member, tile->members)
        reads += member->is_repeat ? 0 : access_frequency(form, member->access, site->loop);
    return reads * plan_threads(&typical) * stage.chunk / (double)tile_elements(&sized);
}

bool is_transposed(const struct tile *tile)
{
    const struct tile_term *across = tile_term_of(tile, X);
    VEC_EACH (term, tile->terms)
        if (term->dimension == 0 && across && across->dimension != 0)
            return true;
    return false;
}

static void add_site(const struct form *form, const struct ir_stmt *loop, stage_list *sites)
{
    struct stage site = {.loop = loop};
    const tile_list tiles = find_tiles(form, loop, stage_body(form, &site));
    bool moves = false;
    VEC_EACH (tile, tiles) {
        if (tile_reuse(form, &site, tile) < LEAST_REUSE && !is_transposed(tile))
            continue;
        VEC_PUSH(form->arena, site.tiles, *tile);
        moves |= loop ? tile_term_of(tile, CHUNKED) != NULL : tile->terms.count > 0;
    }
    if (moves)
        VEC_PUSH(form->arena, *sites, site);
}

static void find_loops(const struct form *form, const ir_block *block, stage_list *sites)
{
    if (!is_divisible(block))
        return;
    VEC_EACH (each, *block) {
        const struct ir_stmt *stmt = *each;
        struct range trips;
        if (stmt->kind == IR_IF || stmt->kind == IR_BLOCK) {
            find_loops(form, &stmt->body, sites);
            find_loops(form, &stmt->otherwise, sites);
        } else if (stmt->kind == IR_FOR && runs_in_step(form, stmt)) {
            if (!has_short_loops(form, &stmt->body))
                find_loops(form, &stmt->body, sites);
            else if (trip_range(form->accesses, stmt, &trips))
                add_site(form, stmt, sites);
        }
    }
}

struct sites find_sites(const struct form *form)
{
    struct sites sites = {0};
    if (grid_is_ragged(&form->grid))
        return sites;
    if (!form->border) /* Threads at the border would miss a loop's barriers. */
        find_loops(form, form->grid.body, &sites.chunked);
    if (has_short_loops(form, form->grid.body))
        add_site(form, NULL, &sites.whole);
    return sites;
}
