#include "ir/update.h"

#include "ir/build.h"
#include "ir/walk.h"

bool ir_is_modular(enum ir_op op)
{
    return op == IR_ADD || op == IR_SUB || op == IR_BIT_AND || op == IR_BIT_OR || op == IR_BIT_XOR;
}

/* Integer arithmetic in another type, as in `count += 1L`, redone in the target's own. */
static const struct ir_expr *in_own_type(struct arena *arena, const struct ir_expr *value)
{
    const struct ir_expr *inner = value->operands[0];
    if (value->kind != IR_CAST || value->type->kind != IR_INTEGER || value->type->size < 4 ||
        inner->kind != IR_BINARY || !ir_is_modular(inner->op) ||
        inner->operands[0]->type->kind != IR_INTEGER || inner->type->size < value->type->size)
        return value;
    const struct ir_expr *operands[2];
    for (int at = 0; at < 2; at++) {
        const struct ir_expr *operand = inner->operands[at];
        const bool was_own =
            operand->kind == IR_CAST && ir_same_type(operand->operands[0]->type, value->type);
        operands[at] = was_own ? operand->operands[0] : ir_cast(arena, value->type, operand);
    }
    return ir_binary(arena, inner->op, operands[0], operands[1]);
}

const struct ir_expr *ir_as_extreme(struct arena *arena, const struct ir_expr *value)
{
    const struct ir_expr *test = value->operands[0];
    if (value->kind != IR_SELECT || value->type->kind != IR_INTEGER || test->kind != IR_BINARY ||
        !ir_is_ordering(test->op))
        return value;
    const struct ir_expr *left = test->operands[0], *right = test->operands[1];
    const bool is_less = test->op == IR_LT || test->op == IR_LE;
    if (ir_equal(left, value->operands[1]) && ir_equal(right, value->operands[2]))
        return ir_binary(arena, is_less ? IR_MIN : IR_MAX, left, right);
    if (ir_equal(right, value->operands[1]) && ir_equal(left, value->operands[2]))
        return ir_binary(arena, is_less ? IR_MAX : IR_MIN, left, right);
    return value;
}

const struct ir_expr *without_resizing(const struct ir_expr *expr)
{
    while (expr->kind == IR_CAST && expr->type->kind == expr->operands[0]->type->kind)
        expr = expr->operands[0];
    return expr;
}

/* Whether the operator is commutative and associative. */
static bool can_reorder(enum ir_op op)
{
    return op == IR_ADD || op == IR_MUL || op == IR_BIT_AND || op == IR_BIT_OR ||
           op == IR_BIT_XOR || op == IR_MIN || op == IR_MAX;
}

/* Reads `value` as `old op operand`. If it `may_resize`, casts around `old` are looked through. */
static struct ir_update match_update(const struct ir_expr *value, const struct ir_var *old,
                                     bool may_resize)
{
    if (value->kind != IR_BINARY)
        return (struct ir_update){0};
    for (int side = 0; side < (can_reorder(value->op) ? 2 : 1); side++) {
        const struct ir_expr *own = value->operands[side], *other = value->operands[1 - side];
        if (ir_is_var(may_resize ? without_resizing(own) : own, old) && !ir_mentions(other, old))
            return (struct ir_update){.op = value->op, .operand = other};
    }
    return (struct ir_update){0};
}

struct ir_update ir_update_of(struct arena *arena, const struct ir_stmt *atomic)
{
    if (!atomic->value || !ir_is_number(atomic->value->type))
        return (struct ir_update){0};
    if (!ir_mentions(atomic->value, atomic->var))
        return (struct ir_update){.stores = true, .operand = atomic->value};
    return match_update(ir_as_extreme(arena, in_own_type(arena, atomic->value)), atomic->var,
                        false);
}

int commuting_operator(const struct ir_stmt *atomic)
{
    if (!atomic->value)
        return NO_OPERATOR;
    const struct ir_update update =
        match_update(without_resizing(atomic->value), atomic->var, true);
    const enum ir_op op = update.op == IR_SUB ? IR_ADD : update.op;
    return update.operand && can_reorder(op) ? (int)op : NO_OPERATOR;
}

static bool uses_old_value(struct ir_stmt *stmt, void *context)
{
    const struct ir_stmt *atomic = context;
    return stmt != atomic && ir_stmt_mentions(stmt, atomic->var);
}

bool is_captured(const ir_block *nest, const struct ir_stmt *atomic)
{
    return ir_any_stmt(nest, uses_old_value, (void *)atomic);
}
