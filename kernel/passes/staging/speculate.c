#include "kernel/passes/staging/speculate.h"

#include "analysis/range.h"
#include "kernel/plan/staging/sites.h"

struct speculation {
    const struct builder *builder;
    const ir_block *scope;
};

/* Whether a local array's subscript is in range without the help of any test. */
static bool stays_inside(const struct form *form, const struct ir_expr *element)
{
    const struct ir_expr *subscript = element->operands[1];
    struct range range;
    return is_block_uniform(form, subscript) && expr_range(form->accesses, subscript, &range) &&
           range.low->kind == IR_INT && range.high->kind == IR_INT && range.low->integer >= 0 &&
           range.high->integer < element->operands[0]->type->length;
}

static bool is_harmless(const struct builder *builder, const struct ir_expr *expr)
{
    const struct tile *tile;
    if (!expr || (builder->stage && staged_member(builder->stage, expr, &tile)))
        return true;
    const struct ir_expr *right = expr->operands[1];
    switch (expr->kind) {
    case IR_VAR:
        return expr->type->kind == IR_FLOAT ||
               is_harmless(builder, table_get(&builder->form->accesses->definitions, expr->var));
    case IR_INDEX:
        if (!ir_place_var(expr) || !stays_inside(builder->form, expr))
            return false;
        break;
    case IR_LINK:
        return false;
    case IR_BINARY:
        if ((expr->op == IR_DIV || expr->op == IR_MOD) && expr->type->kind != IR_FLOAT &&
            (right->kind != IR_INT || right->integer <= 0))
            return false;
        break;
    default:
        break;
    }
    for (int at = 0; at < expr->operand_count; at++)
        if (!is_harmless(builder, expr->operands[at]))
            return false;
    return true;
}

static bool may_harm(struct ir_stmt *stmt, void *context)
{
    const struct speculation *speculation = context;
    const struct builder *builder = speculation->builder;
    switch (stmt->kind) {
    case IR_ASSIGN:
        if (!ir_declares(speculation->scope, ir_place_var(stmt->target)))
            return true;
        break;
    case IR_FOR:
        return !is_block_uniform(builder->form, trip_count(builder->form->accesses, stmt));
    case IR_DECLARE:
    case IR_IF:
    case IR_BLOCK:
    case IR_CONTINUE:
        break;
    default:
        return true;
    }
    return !is_harmless(builder, stmt->value) || !is_harmless(builder, stmt->target);
}

bool may_speculate(const struct builder *builder, const ir_block *statements, struct mask mask)
{
    return !ir_any_stmt(statements, may_harm, &(struct speculation){builder, mask.scope});
}
