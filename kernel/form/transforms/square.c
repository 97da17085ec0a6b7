/* Tiles need a rectangular grid. A triangular one becomes its bounding box, whose body tests the
 * loop's own bounds; blocks that lie wholly outside the triangle leave at once. */
#include "analysis/range.h"
#include "ir/build.h"
#include "kernel/form/transforms/transforms.h"

static void add_edge(struct form *form, const struct ir_expr *low, const struct ir_expr *high,
                     int gap)
{
    bool may_wrap = false;
    struct poly room = poly_sub(form->arena, poly_of(form->accesses, high, &may_wrap),
                                poly_of(form->accesses, low, &may_wrap));
    struct poly rest = room, stride;
    VEC_EACH (level, form->grid.levels)
        if (!poly_split(form->arena, rest, level->loop->var, &stride, &rest) ||
            !poly_is_constant(stride, NULL) ||
            (stride.terms.count && !level->is_ragged && !ir_is_int(level->step, 1)))
            return;
    if (!may_wrap && poly_is_invariant(rest))
        VEC_PUSH(form->arena, form->edges,
                 poly_sub(form->arena, room, poly_constant(form->arena, gap)));
}

void assume_mostly_full(struct form *form, struct range box, const struct ir_expr *longest,
                        int64_t least_index)
{
    struct arena *arena = form->arena;
    /* A narrow band would leave nearly all of its box idle. */
    form_assume(form, ir_binary(arena, IR_LT, ir_binary(arena, IR_SUB, box.high, box.low),
                                ir_binary_int(arena, IR_MUL, longest, 2)));
    form_assume(form, ir_binary_int(arena, IR_GE, box.low, least_index));
    form_assume(form, ir_binary_int(arena, IR_LT, box.high, INT32_MAX));
}

/* Returns the box's loop, and adds to `inside` the test that its index needs. */
static const struct ir_stmt *square_level(struct form *form, const struct grid_level *level,
                                          const struct ir_expr **inside)
{
    struct arena *arena = form->arena;
    const struct ir_stmt *loop = level->loop;
    const struct ir_expr *index = ir_use(arena, loop->var);
    struct range box;
    if (!ir_is_int(loop->step, 1) || !counts_up(loop) || !expr_range(form->accesses, index, &box))
        return NULL;
    struct ir_stmt *square = arena_copy(arena, loop, sizeof *loop);
    if (!is_invariant(see_through(form->accesses, loop->value))) {
        square->value = ir_cast(arena, index->type, box.low);
        *inside = ir_binary(arena, IR_AND, *inside, ir_binary(arena, IR_GE, index, loop->value));
        add_edge(form, loop->value, index, 0);
    }
    if (!is_invariant(see_through(form->accesses, loop->limit))) {
        square->limit = ir_cast(arena, index->type, ir_binary_int(arena, IR_ADD, box.high, 1));
        square->compare = IR_LT;
        *inside =
            ir_binary(arena, IR_AND, *inside, ir_binary(arena, loop->compare, index, loop->limit));
        add_edge(form, index, loop->limit, loop->compare == IR_LT);
    }
    assume_mostly_full(form, box, level->count, index->type->is_signed ? INT32_MIN : 0);
    return square;
}

void square_grid(struct form *form)
{
    /* Only inner loops have the reuse that is worth idle threads. */
    if (!ir_has_stmt(form->grid.body, IR_FOR))
        return;
    struct form squared = *form;
    const struct ir_expr *inside = ir_int(form->arena, &ir_bool, true);
    loop_list levels = {0};
    VEC_EACH (level, form->grid.levels) {
        const struct ir_stmt *loop =
            level->is_ragged ? square_level(&squared, level, &inside) : level->loop;
        if (!loop)
            return;
        VEC_PUSH(form->arena, levels, loop);
    }
    if (inside->kind == IR_INT || ir_is_int(squared.assumes, false))
        return;
    ir_block body = {0};
    ir_if(form->arena, &body, inside)->body = *form->grid.body;
    form_set_levels(&squared, &levels, body);
    squared.has_own_grid = true;
    form_note(&squared, "square",
              "the grid is the box around the loops' triangle; blocks outside it leave at once");
    *form = squared;
}
