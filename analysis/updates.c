#include "analysis/updates.h"

#include "ir/walk.h"

const struct ir_expr *without_resizing(const struct ir_expr *expr)
{
    while (expr->kind == IR_CAST && expr->type->kind == expr->operands[0]->type->kind)
        expr = expr->operands[0];
    return expr;
}

static bool is_old_value(const struct ir_stmt *atomic, const struct ir_expr *expr)
{
    return ir_is_var(without_resizing(expr), atomic->var);
}

int commuting_operator(const struct ir_stmt *atomic)
{
    const struct ir_expr *value = atomic->value ? without_resizing(atomic->value) : NULL;
    if (!value || value->kind != IR_BINARY)
        return NO_OPERATOR;
    const struct ir_expr *left = value->operands[0], *right = value->operands[1];
    const bool is_left = is_old_value(atomic, left) && !ir_mentions(right, atomic->var);
    const bool is_right = is_old_value(atomic, right) && !ir_mentions(left, atomic->var);
    switch (value->op) {
    case IR_SUB:
        return is_left ? IR_ADD : NO_OPERATOR;
    case IR_ADD:
    case IR_MUL:
    case IR_BIT_AND:
    case IR_BIT_OR:
    case IR_BIT_XOR:
    case IR_MIN:
    case IR_MAX:
        return is_left || is_right ? (int)value->op : NO_OPERATOR;
    default:
        return NO_OPERATOR;
    }
}

static bool uses_old_value(struct ir_stmt *stmt, void *atomic_stmt)
{
    const struct ir_stmt *atomic = atomic_stmt;
    struct ir_stmt alone = *stmt, *pointer = &alone;
    alone.body = alone.otherwise = (ir_block){0};
    return stmt != atomic && ir_block_mentions(&(ir_block){&pointer, 1, 1}, atomic->var);
}

bool is_captured(const ir_block *nest, const struct ir_stmt *atomic)
{
    return ir_any_stmt(nest, uses_old_value, (void *)atomic);
}
