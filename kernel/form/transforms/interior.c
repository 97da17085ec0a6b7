/* Interiors: tests, clamps and remainders that only matter near the grid's border are settled as
 * they fall in its middle, which leaves plain subscripts that can be tiled. Each leaves a margin, a
 * linear function of the grid's indices that is not negative where it does fall that way. A thread
 * whose iterations do not keep all the margins runs the body as it was. */
#include "ir/build.h"
#include "ir/rewrite.h"
#include "kernel/form/queries.h"
#include "kernel/form/transforms/transforms.h"

#include <stdlib.h>

struct settling {
    struct form *form;
    struct table values; /* From an integer local to what it holds at this point of the body. */
    ir_var_list known;
    loop_list inner;
};

/* As a polynomial in indices and values. */
static bool linear_value(const struct settling *settling, const struct ir_expr *expr,
                         struct poly *value)
{
    const struct form *form = settling->form;
    struct ir_rewrite current = {.arena = form->arena, .replacements = settling->values};
    bool may_wrap = false;
    if (expr->type->kind != IR_INTEGER || !expr->type->is_signed)
        return false;
    *value = poly_of(form->accesses, ir_rewrite_expr(&current, expr), &may_wrap);
    VEC_EACH (term, value->terms) {
        const struct ir_expr *atom = term->atoms.count == 1 ? term->atoms.items[0] : NULL;
        const bool is_index =
            atom && atom->kind == IR_VAR && table_get(&form->accesses->indices, atom->var);
        if (!is_index && !poly_is_invariant(poly_of_term(form->arena, *term)))
            return false;
    }
    return !may_wrap;
}

/* The least that it is over the inner loops, whose bounds must be constants. */
static bool least_within_iteration(const struct settling *settling, struct poly *value)
{
    const struct form *form = settling->form;
    VEC_EACH (each, settling->inner) {
        const struct ir_stmt *loop = *each;
        struct poly slope, rest, first = poly_of(form->accesses, loop->value, NULL);
        const struct ir_expr *step = signed_step(form->accesses, loop);
        if (!poly_split(form->arena, *value, loop->var, &slope, &rest) || !slope.terms.count)
            continue;
        if (step->kind != IR_INT || !poly_is_constant(first, NULL))
            return false;
        const int64_t steps =
            poly_constant_term(slope) * step->integer < 0 ? constant_trips(form, loop) - 1 : 0;
        *value = poly_substitute(form->arena, *value, loop->var,
                                 poly_add_constant(form->arena, first, steps * step->integer));
    }
    return true;
}

/* Whether it is well above zero in the grid's middle, taking values to be large and positive. That
 * is a guess, which decides only speed: each thread tests the margins. */
static bool is_positive_in_middle(const struct form *form, struct poly value)
{
    struct arena *arena = form->arena;
    struct poly twice = poly_scale(arena, value, 2), slope;
    int64_t clearance = 0;
    bool varies = false;
    VEC_EACH (level, form->grid.levels) {
        if (!poly_split(arena, twice, level->loop->var, &slope, &twice) || !slope.terms.count)
            continue;
        const struct poly first = poly_of(form->accesses, level->loop->value, NULL),
                          limit = poly_of(form->accesses, level->loop->limit, NULL);
        const int64_t factor = poly_constant_term(slope) / 2;
        twice = poly_add(arena, twice, poly_scale(arena, poly_add(arena, first, limit), factor));
        clearance +=
            level->count->kind == IR_INT ? llabs(factor) * level->count->integer * 3 / 4 : 0;
        varies = true;
    }
    VEC_EACH (term, twice.terms)
        if (term->atoms.count && term->coefficient < 0)
            return false;
    return varies && poly_is_invariant(twice) &&
           (!poly_is_constant(twice, NULL) || (clearance && poly_constant_term(twice) > clearance));
}

/* Of two margins that differ by a constant, only the smaller is kept. */
static void add_margin(struct form *form, struct poly margin)
{
    int64_t slack;
    VEC_EACH (other, form->margins) {
        if (poly_is_constant(poly_sub(form->arena, margin, *other), &slack)) {
            *other = slack < 0 ? margin : *other;
            return;
        }
    }
    VEC_PUSH(form->arena, form->margins, margin);
}

/* Whether `a >= b + gap` holds in the interior. If so, that is its margin. */
static bool exceeds(const struct settling *settling, struct poly a, struct poly b, int gap,
                    struct poly *margin)
{
    struct arena *arena = settling->form->arena;
    *margin = poly_sub(arena, a, poly_add_constant(arena, b, gap));
    return least_within_iteration(settling, margin) &&
           is_positive_in_middle(settling->form, *margin);
}

/* a % b is a where 0 <= a < b, and a - b where b <= a < 2 * b. */
static const struct ir_expr *settle_remainder(struct settling *settling, const struct ir_expr *expr,
                                              struct poly a, struct poly b)
{
    struct arena *arena = settling->form->arena;
    for (int wraps = 0; wraps < 2 && poly_is_invariant(b); wraps++) {
        struct poly above, below;
        if (exceeds(settling, a, poly_scale(arena, b, wraps), 0, &above) &&
            exceeds(settling, poly_scale(arena, b, wraps + 1), a, 1, &below)) {
            add_margin(settling->form, above);
            add_margin(settling->form, below);
            return wraps ? ir_binary(arena, IR_SUB, expr->operands[0], expr->operands[1])
                         : expr->operands[0];
        }
    }
    return expr;
}

/* A comparison, a minimum or a maximum of a and b. */
static const struct ir_expr *settle_order(struct settling *settling, const struct ir_expr *expr,
                                          struct poly a, struct poly b)
{
    const enum ir_op op = expr->op;
    const bool picks = op == IR_MIN || op == IR_MAX;
    struct poly margin;
    const bool is_greater = exceeds(settling, a, b, !picks && op != IR_LT && op != IR_GE, &margin);
    if (!is_greater && !exceeds(settling, b, a, !picks && op != IR_GT && op != IR_LE, &margin))
        return expr;
    add_margin(settling->form, margin);
    if (picks)
        return expr->operands[is_greater == (op == IR_MIN)];
    return ir_int(settling->form->arena, &ir_bool,
                  op == IR_NE || (op != IR_EQ && is_greater == (op == IR_GT || op == IR_GE)));
}

static const struct ir_expr *settle_expr(struct ir_rewrite *rewrite, const struct ir_expr *expr)
{
    if (expr->kind != IR_BINARY || !(expr->op == IR_MOD || expr->op == IR_MIN ||
                                     expr->op == IR_MAX || ir_is_comparison(expr->op)))
        return NULL;
    const struct ir_expr *const operands[] = {ir_rewrite_expr(rewrite, expr->operands[0]),
                                              ir_rewrite_expr(rewrite, expr->operands[1])};
    struct poly a, b;
    expr = ir_rebuild(rewrite->arena, expr, operands);
    if (expr->kind != IR_BINARY || !linear_value(rewrite->context, operands[0], &a) ||
        !linear_value(rewrite->context, operands[1], &b))
        return expr;
    return expr->op == IR_MOD ? settle_remainder(rewrite->context, expr, a, b)
                              : settle_order(rewrite->context, expr, a, b);
}

static void forget_changed(struct settling *settling, const ir_block *block)
{
    VEC_EACH (var, settling->known)
        if (ir_may_change(block, *var))
            table_put(settling->form->arena, &settling->values, *var, NULL);
}

static bool settle_stmt(struct ir_rewrite *rewrite, const struct ir_stmt *stmt, ir_block *out)
{
    struct settling *settling = rewrite->context;
    struct arena *arena = rewrite->arena;
    const struct ir_expr *value = stmt->kind == IR_IF || stmt->kind == IR_ASSIGN
                                      ? ir_rewrite_expr(rewrite, stmt->value)
                                      : NULL;
    if (stmt->kind == IR_IF && value->kind == IR_INT) {
        ir_rewrite_block(rewrite, value->integer ? &stmt->body : &stmt->otherwise, out);
        return true;
    }
    if (stmt->kind == IR_ASSIGN && stmt->target->kind == IR_VAR && ir_equal(value, stmt->target))
        return true;
    if (stmt->kind == IR_FOR) {
        forget_changed(settling, &stmt->body);
        VEC_PUSH(arena, settling->inner, stmt);
    }
    struct ir_stmt *copy = ir_rewrite_stmt(rewrite, stmt, out);
    /* Without the test around it, an annotated loop would join a grid that the border shares. */
    copy->parallel = false;
    settling->inner.count -= stmt->kind == IR_FOR;
    const ir_block done = ir_slice(out, out->count - 1, out->count);
    forget_changed(settling, &done);
    struct poly held;
    if (copy->kind == IR_DECLARE && copy->value && linear_value(settling, copy->value, &held)) {
        table_put(arena, &settling->values, copy->var,
                  poly_expr(arena, held, copy->var->type->size < 4 ? &ir_i32 : copy->var->type));
        VEC_PUSH(arena, settling->known, copy->var);
    }
    return true;
}

static bool is_irregular(struct ir_stmt *stmt, void *form)
{
    return stmt->kind == IR_WHILE || stmt->kind == IR_SWITCH || stmt->kind == IR_LABEL ||
           (stmt->kind == IR_FOR && constant_trips(form, stmt) < 0) ||
           ir_any_own_expr(stmt, ir_takes_local_address, NULL);
}

void settle_interior(struct form *form)
{
    VEC_EACH (level, form->grid.levels)
        if (level->is_ragged || level->step->kind != IR_INT)
            return;
    VEC_EACH (reduction, form->loop->reductions)
        if (!reduction->partial)
            return;
    /* The border's threads must not take much longer than the others. */
    if (ir_any_stmt(form->grid.body, is_irregular, form) || !has_short_loops(form, form->grid.body))
        return;
    struct settling settling = {.form = form};
    struct ir_rewrite rewrite = {.arena = form->arena,
                                 .expr = settle_expr,
                                 .stmt = settle_stmt,
                                 .keeps_vars = true,
                                 .context = &settling};
    ir_block body = {0};
    ir_rewrite_block(&rewrite, form->grid.body, &body);
    if (!form->margins.count)
        return;
    form->border = form->grid.body;
    form_set_body(form, body);
    form_note(form, "interior",
              "tests and clamps for the grid's border are left out in threads away from it");
}
