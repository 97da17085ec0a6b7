/* Gathering: a section whose element follows one level of the grid, as in `sums[j] += a[i][j]`,
 * needs no copies. That level stays the grid and the others become inner loops, so that each
 * element has one thread, which updates it in place. The levels are parallel, so they may run in
 * any order. */
#include "ir/build.h"
#include "kernel/form/transforms/transforms.h"

#include <stdlib.h>

/* With fewer elements, too few threads would have work. */
enum { MIN_ELEMENTS = 256 };

static bool owns_elements(const struct form *form, const struct ir_stmt *level,
                          const struct ir_array *array)
{
    const struct access *first = NULL;
    VEC_EACH (access, form->accesses->list) {
        struct poly stride, rest;
        int64_t bytes;
        if (access->array != array)
            continue;
        first = first ? first : access;
        if (!access->has_offset || access->may_wrap || !poly_equal(access->offset, first->offset) ||
            !poly_split(form->arena, access->offset, level->var, &stride, &rest) ||
            !poly_is_invariant(rest) || !poly_is_constant(stride, &bytes) ||
            llabs(bytes) < access->size)
            return false;
    }
    return true;
}

static void gather_along(struct form *form, const struct grid_level *kept)
{
    struct arena *arena = form->arena;
    struct ir_loop *loop = arena_copy(arena, form->loop, sizeof *loop);
    loop->reductions.count = loop->reductions.capacity = 0;
    VEC_EACH (reduction, form->loop->reductions)
        if (reduction->partial)
            VEC_PUSH(arena, loop->reductions, *reduction);
    form->loop = loop;

    ir_block body = *form->grid.body;
    for (int level = form->grid.levels.count - 1; level >= 0; level--) {
        struct ir_stmt inner = *form->grid.levels.items[level].loop;
        if (inner.var == kept->loop->var)
            continue;
        inner.parallel = false;
        inner.body = body;
        body = (ir_block){0};
        ir_add(arena, &body, inner);
    }
    const struct ir_stmt *level = kept->loop;
    form_assume(form, ir_binary_int(arena, IR_GE, kept->count, MIN_ELEMENTS));
    form_set_levels(form, &(loop_list){.items = &level, .count = 1}, body);
    form->has_own_grid = true;
    form_note(form, "gather",
              "where '%s' has %d values or more, each gets its own element of the reduced section",
              level->var->name, MIN_ELEMENTS);
}

bool gather_sections(struct form *form)
{
    if (grid_is_ragged(&form->grid))
        return false;
    VEC_EACH (level, form->grid.levels) {
        int sections = 0, owned = 0;
        VEC_EACH (reduction, form->loop->reductions) {
            sections += !reduction->partial;
            owned += !reduction->partial && owns_elements(form, level->loop, reduction->array);
        }
        if (sections && owned == sections && !form->latest.count && !form->loop->has_block_clause) {
            gather_along(form, level);
            return true;
        }
    }
    return false;
}
