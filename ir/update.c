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

/* `a < b ? a : b` of integers, and its like, as a minimum or a maximum. */
static const struct ir_expr *as_extreme(struct arena *arena, const struct ir_expr *value)
{
    const struct ir_expr *test = value->operands[0];
    if (value->kind != IR_SELECT || value->type->kind != IR_INTEGER || test->kind != IR_BINARY ||
        test->op < IR_LT || test->op > IR_GE)
        return value;
    const struct ir_expr *left = test->operands[0], *right = test->operands[1];
    const bool is_less = test->op == IR_LT || test->op == IR_LE;
    if (ir_equal(left, value->operands[1]) && ir_equal(right, value->operands[2]))
        return ir_binary(arena, is_less ? IR_MIN : IR_MAX, left, right);
    if (ir_equal(right, value->operands[1]) && ir_equal(left, value->operands[2]))
        return ir_binary(arena, is_less ? IR_MAX : IR_MIN, left, right);
    return value;
}

struct ir_update ir_update_of(struct arena *arena, const struct ir_stmt *atomic)
{
    if (!atomic->value || !ir_is_number(atomic->value->type))
        return (struct ir_update){0};
    if (!ir_mentions(atomic->value, atomic->var))
        return (struct ir_update){.stores = true, .operand = atomic->value};
    const struct ir_expr *value = as_extreme(arena, in_own_type(arena, atomic->value));
    if (value->kind != IR_BINARY)
        return (struct ir_update){0};
    const struct ir_expr *left = value->operands[0], *right = value->operands[1];
    if (ir_is_var(left, atomic->var) && !ir_mentions(right, atomic->var))
        return (struct ir_update){.op = value->op, .operand = right};
    if (ir_is_var(right, atomic->var) && !ir_mentions(left, atomic->var) && value->op != IR_SUB)
        return (struct ir_update){.op = value->op, .operand = left};
    return (struct ir_update){0};
}
