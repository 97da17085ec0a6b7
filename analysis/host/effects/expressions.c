/* The walk over expressions in a stretch. */
#include "analysis/host/effects/stretch.h"

#include "parser/constant.h"
#include "parser/walk.h"

static bool evaluate_child(struct expr *expr, void *context)
{
    evaluate(context, expr);
    return false;
}

static bool execute_child(struct stmt *stmt, void *context)
{
    execute(context, stmt);
    return false;
}

void execute_children(struct stretch *stretch, const struct stmt *stmt)
{
    walk_stmt_children(&(struct visitor){evaluate_child, execute_child, stretch}, stmt);
}

void evaluate_children(struct stretch *stretch, const struct expr *expr)
{
    walk_expr_children(&(struct visitor){evaluate_child, execute_child, stretch}, expr);
}

struct value evaluate_perhaps(struct stretch *stretch, const struct expr *expr)
{
    struct affine trips = stretch->trips;
    stretch->trips.is_known = false;
    struct value value = evaluate(stretch, expr);
    stretch->trips = trips;
    return value;
}

static struct value evaluate_conditional(struct stretch *stretch, const struct expr *expr)
{
    struct value value = evaluate(stretch, expr->conditional.condition);
    if (expr->conditional.then)
        value = evaluate_perhaps(stretch, expr->conditional.then);
    struct value otherwise = evaluate_perhaps(stretch, expr->conditional.otherwise);
    value_join(&value, &otherwise);
    return value;
}

struct value evaluate(struct stretch *stretch, const struct expr *expr)
{
    if (!expr || stretch->effects.everything == USE_WRITE)
        return unknown_value;
    stretch->steps++;
    int64_t constant;
    if (const_int(expr, &constant))
        return expr->type->kind == TYPE_POINTER
                   ? value_off_device()
                   : (struct value){.number = affine_of(amount_of(constant))};
    switch (expr->kind) {
    case EXPR_NAME:
    case EXPR_DEREF:
    case EXPR_INDEX:
    case EXPR_MEMBER:
        return evaluate_load(stretch, expr);
    case EXPR_ADDRESS:
        return evaluate_place(stretch, expr->operand);
    case EXPR_UNARY:
        return evaluate_unary(stretch, expr);
    case EXPR_BINARY:
        return evaluate_binary(stretch, expr);
    case EXPR_COMMA:
        evaluate(stretch, expr->binary.left);
        return evaluate(stretch, expr->binary.right);
    case EXPR_ASSIGN:
        return evaluate_assignment(stretch, expr);
    case EXPR_INCREMENT:
        return evaluate_update(stretch, expr->increment.target, expr->increment.op == OP_ADD);
    case EXPR_CONDITIONAL:
        return evaluate_conditional(stretch, expr);
    case EXPR_CAST:
        return evaluate_cast(stretch, expr);
    case EXPR_CALL:
        return evaluate_call(stretch, expr);
    case EXPR_VA_ARG:
        evaluate_written_lengths(stretch, expr->type, expr->tokens.first);
        evaluate(stretch, expr->operand);
        return unknown_value;
    default:
        evaluate_children(stretch, expr);
        return unknown_value;
    }
}
