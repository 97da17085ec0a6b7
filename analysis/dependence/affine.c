#include "analysis/dependence/affine.h"

#include "ir/build.h"
#include "ir/walk.h"

#include <isl/id.h>
#include <isl/local_space.h>
#include <isl/space.h>
#include <isl/val.h>

static bool varies(const struct ir_expr *expr, void *context)
{
    const struct model *model = context;
    if (expr->kind == IR_INDEX || expr->kind == IR_MEMBER || expr->kind == IR_CALL)
        return true;
    if (expr->kind != IR_VAR || expr->var->storage != IR_LOCAL)
        return false;
    const struct accesses *accesses = model->accesses;
    bool is_set_once =
        table_get(&accesses->indices, expr->var) || table_get(&accesses->loaded, expr->var);
    return !is_set_once || expr->var == model->loop->var ||
           ir_declares(&model->loop->body, expr->var);
}

bool is_fixed(const struct model *model, const struct ir_expr *expr)
{
    return !ir_any_expr(expr, varies, (void *)model);
}

isl_set *whole_space(const struct model *model)
{
    return isl_set_universe(isl_space_set_alloc(model->isl, 0, (unsigned)model->dimensions));
}

static isl_val *number(const struct model *model, int64_t value)
{
    return isl_val_int_from_si(model->isl, value);
}

isl_pw_aff *affine_constant(const struct model *model, int64_t value)
{
    return isl_pw_aff_val_on_domain(whole_space(model), number(model, value));
}

static isl_pw_aff *numbered_parameter(const struct model *model, int at)
{
    isl_id *id = isl_id_alloc(model->isl, "p", (void *)model->parameters.items[at]);
    return isl_pw_aff_param_on_domain_id(whole_space(model), id);
}

static isl_pw_aff *parameter(struct model *model, const struct ir_expr *expr)
{
    if (!is_fixed(model, expr))
        return NULL;
    int at = 0;
    while (at < model->parameters.count && !ir_equal(model->parameters.items[at], expr))
        at++;
    if (at == model->parameters.count)
        VEC_PUSH(model->accesses->arena, model->parameters, expr);
    return numbered_parameter(model, at);
}

/* The same function, defined only where its value lies in [low, high]. */
static isl_pw_aff *within(isl_pw_aff *value, isl_pw_aff *low, isl_pw_aff *high)
{
    isl_set *inside = isl_set_intersect(isl_pw_aff_ge_set(isl_pw_aff_copy(value), low),
                                        isl_pw_aff_le_set(isl_pw_aff_copy(value), high));
    return isl_pw_aff_intersect_domain(value, inside);
}

static const struct ir_expr *known_value(const struct model *model, const struct ir_expr *expr)
{
    VEC_EACH (value, model->accesses->loop->values)
        if (ir_is_var(expr, (*value)->var))
            return (*value)->known;
    return NULL;
}

isl_set *ordinary_parameters(const struct model *model)
{
    enum { LARGE = 1 << 30 };
    isl_set *all = whole_space(model);
    for (int at = 0; at < model->parameters.count; at++) {
        const struct ir_type *type = model->parameters.items[at]->type;
        const struct ir_expr *known = known_value(model, model->parameters.items[at]);
        int64_t least = type->is_signed ? -LARGE : 0;
        isl_pw_aff *value = within(numbered_parameter(model, at),
                                   affine_constant(model, known ? known->integer : least),
                                   affine_constant(model, known ? known->integer : LARGE));
        all = isl_set_intersect(all, isl_pw_aff_domain(value));
    }
    return all;
}

/* Polynomials ignore wrapping, which matters to whatever compares, divides or narrows a value. */
static isl_pw_aff *unwrapped(const struct side *side, const struct ir_expr *expr,
                             const struct ir_type *type)
{
    isl_pw_aff *value = affine_expr(side, expr);
    if (type->is_signed && type->size >= 4)
        return value;
    int64_t high =
        type->size == 8 ? INT64_MAX : (INT64_C(1) << (8 * type->size - type->is_signed)) - 1;
    return within(value, affine_constant(side->model, type->is_signed ? -high - 1 : 0),
                  affine_constant(side->model, high));
}

static isl_pw_aff *operand(const struct side *side, const struct ir_expr *expr, int at)
{
    return unwrapped(side, expr->operands[at], expr->operands[at]->type);
}

static isl_pw_aff *affine_division(const struct side *side, const struct ir_expr *expr)
{
    const struct model *model = side->model;
    const struct ir_expr *divisor = expr->operands[1];
    if (divisor->kind == IR_INT && divisor->integer > 0)
        return (expr->op == IR_DIV ? isl_pw_aff_tdiv_q : isl_pw_aff_tdiv_r)(
            operand(side, expr, 0), affine_constant(model, divisor->integer));
    if (is_fixed(model, expr))
        return NULL;
    /* Below any other divisor, the remainder is the dividend. */
    isl_pw_aff *small = within(operand(side, expr, 0), affine_constant(model, 0),
                               isl_pw_aff_sub(operand(side, expr, 1), affine_constant(model, 1)));
    return expr->op == IR_MOD ? small : isl_pw_aff_scale_val(small, number(model, 0));
}

static isl_pw_aff *affine_binary(const struct side *side, const struct ir_expr *expr)
{
    const struct ir_expr *right = expr->operands[1];
    int64_t constant = right->kind == IR_INT ? right->integer : -1;
    switch (expr->op) {
    case IR_MIN:
        return isl_pw_aff_min(operand(side, expr, 0), operand(side, expr, 1));
    case IR_MAX:
        return isl_pw_aff_max(operand(side, expr, 0), operand(side, expr, 1));
    case IR_DIV:
    case IR_MOD:
        return affine_division(side, expr);
    case IR_SHR:
        if (constant < 0 || constant > 31)
            return NULL;
        return isl_pw_aff_floor(isl_pw_aff_scale_down_val(
            operand(side, expr, 0), number(side->model, INT64_C(1) << constant)));
    case IR_BIT_AND:
        if (constant < 0 || constant > INT32_MAX || (constant & (constant + 1)) != 0)
            return NULL;
        return isl_pw_aff_mod_val(affine_expr(side, expr->operands[0]),
                                  number(side->model, constant + 1));
    default:
        return NULL;
    }
}

static isl_pw_aff *affine_select(const struct side *side, const struct ir_expr *condition,
                                 isl_pw_aff *then, isl_pw_aff *otherwise)
{
    const struct ir_expr *fails = ir_unary(side->model->accesses->arena, IR_NOT, condition);
    return isl_pw_aff_union_add(
        isl_pw_aff_intersect_domain(then, affine_condition(side, condition)),
        isl_pw_aff_intersect_domain(otherwise, affine_condition(side, fails)));
}

static isl_pw_aff *affine_index(const struct side *side, const struct ir_var *var)
{
    const struct model *model = side->model;
    for (int depth = model->depth; depth < side->access->loops.count; depth++)
        if (side->access->loops.items[depth]->var == var) {
            isl_space *space = isl_space_set_alloc(model->isl, 0, (unsigned)model->dimensions);
            return isl_pw_aff_var_on_domain(
                isl_local_space_from_space(space), isl_dim_set,
                (unsigned)(side->first_dimension + depth - model->depth));
        }
    return NULL;
}

static isl_pw_aff *affine_atom(const struct side *side, const struct ir_expr *atom)
{
    const struct ir_expr *const *operands = atom->operands;
    isl_pw_aff *value = NULL;
    if (atom->kind == IR_VAR)
        value = affine_index(side, atom->var);
    else if (atom->kind == IR_BINARY && operands[0]->type->kind == IR_INTEGER)
        value = affine_binary(side, atom);
    else if (atom->kind == IR_SELECT)
        value = affine_select(side, operands[0], affine_expr(side, operands[1]),
                              affine_expr(side, operands[2]));
    else if (atom->kind == IR_CAST && operands[0]->type->kind == IR_BOOL)
        value = affine_select(side, operands[0], affine_constant(side->model, 1),
                              affine_constant(side->model, 0));
    else if (atom->kind == IR_CAST && operands[0]->type->kind == IR_INTEGER)
        value = unwrapped(side, operands[0], atom->type);
    return value ? value : parameter(side->model, atom);
}

isl_pw_aff *affine_poly(const struct side *side, struct poly poly)
{
    struct model *model = side->model;
    struct arena *arena = model->accesses->arena;
    isl_pw_aff *sum = affine_constant(model, 0);
    VEC_EACH (term, poly.terms) {
        struct poly_term product = {1, term->atoms};
        isl_pw_aff *value =
            term->atoms.count == 0 ? affine_constant(model, 1)
            : term->atoms.count == 1
                ? affine_atom(side, term->atoms.items[0])
                : parameter(model, poly_expr(arena, poly_of_term(arena, product), &ir_i64));
        sum = isl_pw_aff_add(sum, isl_pw_aff_scale_val(value, number(model, term->coefficient)));
    }
    return sum;
}

isl_pw_aff *affine_expr(const struct side *side, const struct ir_expr *expr)
{
    return expr->type->kind == IR_INTEGER
               ? affine_poly(side, poly_of(side->model->accesses, expr, NULL))
               : NULL;
}

static isl_set *compared(enum ir_op op, bool holds, isl_pw_aff *left, isl_pw_aff *right)
{
    static isl_set *(*const tests[][2])(isl_pw_aff *, isl_pw_aff *) = {
        [IR_LT] = {isl_pw_aff_ge_set, isl_pw_aff_lt_set},
        [IR_LE] = {isl_pw_aff_gt_set, isl_pw_aff_le_set},
        [IR_GT] = {isl_pw_aff_le_set, isl_pw_aff_gt_set},
        [IR_GE] = {isl_pw_aff_lt_set, isl_pw_aff_ge_set},
        [IR_EQ] = {isl_pw_aff_ne_set, isl_pw_aff_eq_set},
        [IR_NE] = {isl_pw_aff_eq_set, isl_pw_aff_ne_set}};
    if (left && right)
        return tests[op][holds](left, right);
    isl_pw_aff_free(left);
    isl_pw_aff_free(right);
    return NULL;
}

static isl_set *where_test_is(const struct side *side, const struct ir_expr *test, bool holds)
{
    struct model *model = side->model;
    const struct ir_expr *const *operands = test->operands;
    if (test->kind == IR_UNARY && test->op == IR_NOT)
        return where_test_is(side, operands[0], !holds);
    if (test->kind == IR_BINARY && (test->op == IR_AND || test->op == IR_OR))
        return ((test->op == IR_AND) == holds ? isl_set_intersect : isl_set_union)(
            where_test_is(side, operands[0], holds), where_test_is(side, operands[1], holds));
    if (test->kind == IR_BINARY && operands[0]->type->kind == IR_INTEGER)
        return compared(test->op, holds, operand(side, test, 0), operand(side, test, 1));
    isl_pw_aff *value = test->kind == IR_INT ? affine_constant(model, test->integer)
                        : test->kind == IR_CAST && operands[0]->type->kind == IR_INTEGER
                            ? operand(side, test, 0)
                            : parameter(model, test);
    return compared(IR_NE, holds, value, affine_constant(model, 0));
}

isl_set *affine_condition(const struct side *side, const struct ir_expr *condition)
{
    return where_test_is(side, condition, true);
}

isl_set *affine_loop(const struct side *side, const struct ir_stmt *loop, int most)
{
    const struct model *model = side->model;
    const struct ir_expr *step = see_through(model->accesses, loop->step);
    if (step->kind != IR_INT || step->integer == 0)
        return NULL;
    int64_t stride = step->type->size == 4 ? (int32_t)step->integer : step->integer;
    isl_pw_aff *index = affine_expr(side, ir_use(model->accesses->arena, loop->var));
    isl_pw_aff *distance =
        isl_pw_aff_sub(isl_pw_aff_copy(index), unwrapped(side, loop->value, loop->var->type));
    if (stride < 0)
        distance = isl_pw_aff_neg(distance);
    isl_val *size = isl_val_abs(number(model, stride));
    if (most > 0)
        distance =
            within(distance, affine_constant(model, 0),
                   isl_pw_aff_scale_val(affine_constant(model, most - 1), isl_val_copy(size)));
    isl_set *on_step = isl_pw_aff_zero_set(isl_pw_aff_mod_val(isl_pw_aff_copy(distance), size));
    isl_set *started = isl_set_intersect(on_step, isl_pw_aff_nonneg_set(distance));
    return isl_set_intersect(started, compared(loop->compare, true, index,
                                               unwrapped(side, loop->limit, loop->var->type)));
}
