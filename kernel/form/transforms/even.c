/* A block shares tiles only in a loop that all its threads run in step. An inner loop whose range
 * follows the grid, as in a triangular product, gets the range that holds all threads' own, and its
 * body tests the old bounds, so that the added iterations do nothing. */
#include "analysis/range.h"
#include "ir/build.h"
#include "ir/rewrite.h"
#include "kernel/form/queries.h"
#include "kernel/form/transforms/transforms.h"

struct widening {
    struct form *form;
    int loops;
};

static bool is_uneven(const struct form *form, const struct ir_stmt *stmt)
{
    return stmt->kind == IR_FOR && ir_is_int(stmt->step, 1) && counts_up(stmt) &&
           ir_same_type(stmt->var->type, &ir_i32) && follows_grid(form, stmt->value) &&
           follows_grid(form, stmt->limit) && !is_invariant(trip_count(form->accesses, stmt)) &&
           !ir_exits(&stmt->body) && has_short_loops(form, &stmt->body);
}

static bool give_common_range(struct ir_rewrite *rewrite, const struct ir_stmt *stmt, ir_block *out)
{
    struct widening *widening = rewrite->context;
    struct form *form = widening->form;
    struct arena *arena = form->arena;
    const struct ir_expr *index = stmt->kind == IR_FOR ? ir_use(arena, stmt->var) : NULL;
    struct range box, trips;
    if (!is_uneven(form, stmt) || !expr_range(form->accesses, index, &box) ||
        !trip_range(form->accesses, stmt, &trips))
        return false;
    struct ir_stmt *loop = ir_add(arena, out, *stmt);
    const struct ir_expr *inside = ir_int(arena, &ir_bool, true);
    if (!is_invariant(see_through(form->accesses, stmt->value))) {
        loop->value = ir_cast(arena, &ir_i32, box.low);
        inside = ir_binary(arena, IR_GE, index, stmt->value);
    }
    if (!is_invariant(see_through(form->accesses, stmt->limit))) {
        loop->limit = ir_cast(arena, &ir_i32, ir_binary_int(arena, IR_ADD, box.high, 1));
        loop->compare = IR_LT;
        inside =
            ir_binary(arena, IR_AND, inside, ir_binary(arena, stmt->compare, index, stmt->limit));
    }
    loop->body = (ir_block){0};
    ir_if(arena, &loop->body, inside)->body = stmt->body;
    assume_mostly_full(form, box, trips.high, INT32_MIN);
    widening->loops++;
    return true;
}

bool even_inner_loops(struct form *form)
{
    struct widening widening = {form, 0};
    struct ir_rewrite rewrite = {
        .arena = form->arena, .stmt = give_common_range, .keeps_vars = true, .context = &widening};
    ir_block body = {0};
    /* In a triangular grid, most of the common range would be idle. */
    if (form->grid.levels.count > 1 && !form->edges.count)
        ir_rewrite_block(&rewrite, form->grid.body, &body);
    if (!widening.loops)
        return false;
    form_set_body(form, body);
    form->is_only_for_tiles = true;
    form_note(form, "even",
              "for tiles, all threads run the inner loop over one range, with a test");
    return true;
}
