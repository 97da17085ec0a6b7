/* Unflattening: a loop over t that takes `t / n` and `t % n` becomes two, over the quotient and the
 * remainder, so that its subscripts are linear. The loop must count from 0 by 1, and n must
 * divide its count: each value of t then has exactly one row and column. */
#include "ir/build.h"
#include "ir/rewrite.h"
#include "ir/walk.h"
#include "kernel/form/queries.h"
#include "kernel/form/transforms/transforms.h"

struct unflattening {
    const struct form *form;
    const struct ir_stmt *flat;
    enum ir_op sought;
    const struct ir_expr *width, *row, *column;
};

static bool divides_index(const struct unflattening *unflattening, const struct ir_expr *expr)
{
    if (expr->kind != IR_BINARY || (expr->op != IR_DIV && expr->op != IR_MOD))
        return false;
    const struct ir_expr *dividend = see_through(unflattening->form->accesses, expr->operands[0]);
    return ir_is_var(dividend, unflattening->flat->var);
}

static bool find_width(const struct ir_expr *expr, void *context)
{
    struct unflattening *unflattening = context;
    if (!divides_index(unflattening, expr) || expr->op != unflattening->sought)
        return false;
    unflattening->width = see_through(unflattening->form->accesses, expr->operands[1]);
    return is_invariant(unflattening->width);
}

static const struct ir_expr *use_parts(struct ir_rewrite *rewrite, const struct ir_expr *expr)
{
    const struct unflattening *unflattening = rewrite->context;
    if (!divides_index(unflattening, expr))
        return NULL;
    const struct ir_expr *divisor = see_through(unflattening->form->accesses, expr->operands[1]);
    if (ir_equal(divisor, unflattening->width))
        return expr->op == IR_DIV ? unflattening->row : unflattening->column;
    /* t / (m * n) is t / n / m. An unsigned product may have wrapped. */
    const bool is_product = expr->op == IR_DIV && expr->type->is_signed &&
                            divisor->kind == IR_BINARY && divisor->op == IR_MUL;
    for (int side = 0; side < 2 && is_product; side++)
        if (ir_equal(divisor->operands[side], unflattening->width))
            return ir_binary(rewrite->arena, IR_DIV, unflattening->row, divisor->operands[!side]);
    return NULL;
}

static int nonlinear_accesses(const struct form *form)
{
    int count = 0;
    struct poly stride;
    VEC_EACH (access, form->accesses->list)
        VEC_EACH (level, form->grid.levels)
            count += !stride_along(form, access, level->loop, &stride);
    return count;
}

static bool split_first_level(struct form *form)
{
    struct arena *arena = form->arena;
    const struct grid_level flat = form->grid.levels.items[0];
    struct unflattening unflattening = {.form = form, .flat = flat.loop, .sought = IR_MOD};
    if (!ir_is_int(flat.first, 0) || !ir_is_int(flat.step, 1) || flat.loop->compare != IR_LT)
        return false;
    if (!ir_any_expr_in(form->grid.body, find_width, &unflattening)) {
        unflattening.sought = IR_DIV;
        if (!ir_any_expr_in(form->grid.body, find_width, &unflattening))
            return false;
    }
    const struct ir_expr *width = unflattening.width, *wide = ir_cast(arena, &ir_i64, width);
    const struct ir_expr *rows =
        ir_binary(arena, IR_DIV, flat.count, ir_binary_int(arena, IR_MAX, wide, 1));
    const char *name = flat.loop->var->name;
    ir_block loops = {0};
    loop_list levels = {0};
    for (int part = 0; part < 2; part++) {
        struct ir_stmt *loop = ir_for(
            arena, &loops, arena_format(arena, part ? "%s_column" : "%s_row", name),
            flat.loop->value, part ? width : ir_cast(arena, width->type, rows), flat.loop->step);
        loop->parallel = true;
        *(part ? &unflattening.column : &unflattening.row) = ir_use(arena, loop->var);
        VEC_PUSH(arena, levels, loop);
    }
    for (int level = 1; level < form->grid.levels.count; level++) {
        if (form->grid.levels.items[level].is_ragged)
            return false;
        VEC_PUSH(arena, levels, form->grid.levels.items[level].loop);
    }
    struct ir_rewrite rewrite = {
        .arena = arena, .expr = use_parts, .keeps_vars = true, .context = &unflattening};
    ir_block body = {0};
    ir_replace(&rewrite, flat.loop->var,
               ir_binary(arena, IR_ADD, ir_binary(arena, IR_MUL, unflattening.row, width),
                         unflattening.column));
    ir_rewrite_block(&rewrite, form->grid.body, &body);
    form_assume(form, ir_binary_int(arena, IR_GT, wide, 0));
    form_assume(form, ir_binary_int(arena, IR_EQ,
                                    ir_binary(arena, IR_MOD, flat.count,
                                              ir_binary_int(arena, IR_MAX, wide, 1)),
                                    0));
    form_set_levels(form, &levels, body);
    return !ir_is_int(form->assumes, false);
}

bool unflatten_grid(struct form *form)
{
    struct form split = *form;
    if (form->loop->has_block_clause || form->grid.levels.count > 1 || !nonlinear_accesses(form))
        return false;
    while (split.grid.levels.count < AXES && split_first_level(&split)) {
        if (!nonlinear_accesses(&split)) {
            form_note(&split, "unflatten",
                      "the quotient and the remainder of '%s' become levels of the grid",
                      form->grid.levels.items[0].loop->var->name);
            *form = split;
            form->has_own_grid = true;
            return true;
        }
    }
    return false;
}
