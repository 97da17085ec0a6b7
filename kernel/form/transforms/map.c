/* Mapping: which level of the grid goes to which axis. Any choice is correct, since all levels are
 * parallel; this one lets a warp's accesses fall in few cache lines. */
#include "ir/build.h"
#include "kernel/form/queries.h"
#include "kernel/form/transforms/transforms.h"
#include "kernel/gpu.h"

#include <stdlib.h>

/* An access in an inner loop counts as this many outside one. */
enum { INNER_LOOP_WEIGHT = 16 };

/* How well accesses would coalesce if neighbouring threads ran neighbouring iterations of it. */
static double coalescing(const struct form *form, const struct ir_stmt *loop)
{
    double score = 0;
    VEC_EACH (access, form->accesses->list) {
        int64_t bytes;
        if (!constant_stride_along(form, access, loop, &bytes) || !bytes ||
            llabs(bytes) >= CACHE_LINE_BYTES)
            continue;
        const double weight = access->loops.count > form->grid.levels.count ? INNER_LOOP_WEIGHT : 1;
        /* No cache merges scattered writes as it does reads. */
        score += weight * (access->writes ? 2 : 1) * (double)access->size / (double)llabs(bytes);
    }
    return score;
}

void map_levels(struct form *form)
{
    const int count = form->grid.levels.count;
    int x = count - 1;
    for (int level = count - 2; level >= 0 && !form->loop->has_block_clause; level--)
        if (coalescing(form, form->grid.levels.items[level].loop) >
            coalescing(form, form->grid.levels.items[x].loop))
            x = level;
    form->axis_level[X] = x;
    for (int axis = Y, level = count - 1; axis < AXES; axis++, level--) {
        level -= level == x;
        form->axis_level[axis] = level < 0 ? -1 : level;
    }
}

void align_first_index(struct form *form)
{
    struct arena *arena = form->arena;
    const struct grid_level *x = &form->grid.levels.items[form->axis_level[X]];
    /* In one dimension the block rule counts iterations, so none may be added. */
    if (form->grid.levels.count == 1 || x->is_ragged || x->first->kind != IR_INT ||
        !ir_is_int(x->step, 1) || x->first->integer <= 0 || x->first->integer >= WARP_THREADS / 2)
        return;
    struct grid_level early = *x;
    early.first = ir_int(arena, &ir_i64, 0);
    early.count = ir_binary(arena, IR_ADD, x->count, x->first);
    early.lead = (int)x->first->integer;
    form->past_lead = ir_binary_int(arena, IR_GE, ir_use(arena, x->loop->var), x->first->integer);
    form->grid.levels.items =
        arena_copy(arena, form->grid.levels.items, sizeof early * (size_t)form->grid.levels.count);
    form->grid.levels.items[form->axis_level[X]] = early;
    form->has_own_grid = true;
}
