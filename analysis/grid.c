#include "analysis/grid.h"

#include "analysis/range.h"
#include "ir/build.h"

bool find_level(const struct accesses *accesses, const struct ir_stmt *loop,
                struct grid_level *level)
{
    struct arena *arena = accesses->arena;
    *level =
        (struct grid_level){.loop = loop,
                            .first = ir_cast(arena, &ir_i64, see_through(accesses, loop->value)),
                            .step = signed_step(accesses, loop),
                            .count = trip_count(accesses, loop)};
    if (is_invariant(level->count))
        return true;
    struct range counts;
    if (!is_stable(accesses, level->count) || !expr_range(accesses, level->count, &counts))
        return false;
    *level = (struct grid_level){.loop = loop,
                                 .is_ragged = true,
                                 .first = ir_int(arena, &ir_i64, 0),
                                 .step = ir_int(arena, &ir_i64, 1),
                                 .count = counts.high};
    return true;
}

struct grid find_grid(const struct accesses *accesses)
{
    struct grid grid = {.body = &accesses->loop->nest};
    while (grid.body->count == 1 && grid.body->items[0]->kind == IR_FOR &&
           grid.body->items[0]->parallel) {
        struct grid_level level;
        /* The outermost loop's bounds use only values, so the host computes them in any case. */
        if (!find_level(accesses, grid.body->items[0], &level) && grid.levels.count)
            break;
        VEC_PUSH(accesses->arena, grid.levels, level);
        grid.body = &level.loop->body;
    }
    return grid;
}

bool grid_is_ragged(const struct grid *grid)
{
    VEC_EACH (level, grid->levels)
        if (level->is_ragged)
            return true;
    return false;
}
