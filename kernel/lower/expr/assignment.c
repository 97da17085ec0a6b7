/* Assignments and increments. `x op= v` becomes x = x op v, with one expression for both x. */
#include "kernel/lower/effects.h"
#include "kernel/lower/emit.h"
#include "kernel/lower/expr/expr.h"
#include "kernel/lower/objects/objects.h"
#include "kernel/lower/stmt/stmt.h"

struct update {
    enum op op;
    const struct type *computation;
    struct complex_parts operand; /* A real number or a pointer has only `re`. */
    bool gives_old;
};

void store_expr(struct lowering *l, struct lvalue object, const struct expr *expr)
{
    if (object.type->kind == TYPE_COMPLEX)
        store_complex(l, object, lower_complex(l, expr));
    else
        store(l, object, lower_value(l, expr));
}

static struct update read_update(struct lowering *l, const struct expr *expr)
{
    if (expr->kind == EXPR_ASSIGN)
        return (struct update){expr->assign.op, expr->assign.computation,
                               lower_complex(l, expr->assign.value), false};
    const struct type *type = expr->increment.target->type;
    if (type_is_integer(type) && type->kind < TYPE_INT)
        type = type_basic(TYPE_INT);
    const struct ir_type *one = type->kind == TYPE_POINTER   ? &ir_i32
                                : type->kind == TYPE_COMPLEX ? lower_type(l, type->base)
                                                             : lower_type(l, type);
    return (struct update){
        expr->increment.op, type, {constant(l, one, 1), NULL}, expr->increment.is_postfix};
}

static value_ref new_value(struct lowering *l, const struct update *update, const struct type *type,
                           value_ref old)
{
    const struct type *computation = update->computation;
    if (update->op == OP_NONE)
        return update->operand.re;
    if (computation->kind != TYPE_COMPLEX)
        return lower_conversion(l,
                                operate(l, update->op, computation,
                                        lower_conversion(l, old, computation), update->operand.re),
                                type);
    struct complex_parts z = {lower_conversion(l, old, computation->base), NULL};
    z = operate_complex(l, update->op, z, update->operand);
    return lower_conversion(l, type->kind == TYPE_BOOL ? complex_truth(l, z) : z.re, type);
}

static value_ref update_complex(struct lowering *l, const struct update *update,
                                struct lvalue target, bool wants_value)
{
    struct complex_parts z = update->operand;
    value_ref old = NULL;
    if (update->op != OP_NONE) {
        if (wants_value && update->gives_old)
            old = define(l, "old", load(l, target));
        struct complex_parts current = load_complex(l, target);
        current = convert_complex(l, current, lower_type(l, update->computation->base));
        z = operate_complex(l, update->op, current, z);
    }
    store_complex(l, target, z);
    if (!wants_value || old)
        return old;
    return define(l, "assigned", load(l, target));
}

/* An _Atomic object's compound assignment is one step (C11 6.5.16.2). */
static bool update_atomically(struct lowering *l, struct update *update, struct lvalue target,
                              value_ref *result)
{
    if (update->op == OP_NONE || !(target.type->qualifiers & QUALIFIER_ATOMIC) ||
        update->operand.im)
        return false;
    update->operand.re = hold(l, "operand", update->operand.re);
    struct ir_stmt *step = begin_atomic(l, target);
    if (!step)
        return false;
    value_ref old = ir_use(l->arena, step->var);
    step->value = new_value(l, update, target.type, old);
    *result = update->gives_old ? old : step->value;
    return true;
}

/* A bit-field or a complex number is stored in several steps. In `a[a[0].next].next = k` the first
 * would change the subscript for the others, so there the address is worked out beforehand. */
static struct lvalue with_fixed_address(struct lowering *l, struct lvalue target)
{
    if (target.form != LVALUE_BYTES && target.type->kind != TYPE_COMPLEX)
        return target;
    value_ref first = target.form == LVALUE_BYTES ? target.place : part_of(l, target, false).place;
    value_ref address = address_of(l, target.place);
    ir_block first_step = {0};
    ir_assign(l->arena, &first_step, first, first);
    if (may_disturb(l, &first_step, address)) {
        value_ref place = place_at(l, define(l, "target", address), constant(l, &ir_i32, 0));
        target.place = ir_located(l->arena, place, target.place->loc);
    }
    return target;
}

value_ref lower_update(struct lowering *l, const struct expr *expr, bool wants_value)
{
    struct update update = read_update(l, expr);
    struct lvalue target =
        lower_lvalue(l, expr->kind == EXPR_ASSIGN ? expr->assign.target : expr->increment.target);
    target = with_fixed_address(l, target);
    value_ref result = NULL;
    if (update_atomically(l, &update, target, &result))
        return result;
    if (target.type->kind == TYPE_COMPLEX)
        return update_complex(l, &update, target, wants_value);

    value_ref old = update.op == OP_NONE ? NULL : load(l, target);
    if (wants_value && update.gives_old && old)
        result = old = define(l, "old", old);
    value_ref value = new_value(l, &update, target.type, old);
    /* A variable is read back. So is a bit-field, which may not have kept the whole value. */
    bool reads_back =
        target.bit_width || (target.place->kind == IR_VAR && is_unaliased(l, target.place));
    if (wants_value && !result && !reads_back)
        result = value = hold(l, "assigned", value);
    store(l, target, value);
    return wants_value && !result ? load(l, target) : result;
}
