/* Advice on float code that C's rules quietly compute in double. */
#include "kernel/advice/advice.h"

static bool is_widened_float(const struct ir_expr *expr)
{
    return expr->kind == IR_CAST && ir_same_type(expr->type, &ir_f64) &&
           ir_same_type(expr->operands[0]->type, &ir_f32);
}

/* Whether a double is made only of floats and constants. */
static bool is_of_floats(const struct ir_expr *expr)
{
    if (expr->kind == IR_UNARY)
        return is_of_floats(expr->operands[0]);
    if (expr->kind != IR_BINARY)
        return is_widened_float(expr);
    const struct ir_expr *left = expr->operands[0], *right = expr->operands[1];
    if (left->kind == IR_REAL || right->kind == IR_REAL)
        return is_of_floats(left->kind == IR_REAL ? right : left);
    return is_of_floats(left) && is_of_floats(right);
}

struct widening {
    const struct ir_expr *constant, *call;
};

static bool find_widening(const struct ir_expr *expr, void *context)
{
    struct widening *widening = context;
    if (!ir_same_type(expr->type, &ir_f64))
        return false;
    if (expr->kind == IR_CALL && is_of_floats(expr->operands[0]))
        widening->call = expr;
    for (int side = 0; expr->kind == IR_BINARY && side < 2; side++)
        if (is_widened_float(expr->operands[side]) && expr->operands[!side]->kind == IR_REAL)
            widening->constant = expr->operands[!side];
    return false;
}

static bool advise_on_statement(struct ir_stmt *stmt, void *context)
{
    struct adviser *adviser = context;
    struct widening widening = {0};
    /* A result that is kept in a double was meant to be one. */
    if (stmt->kind == IR_EFFECT || !stmt->value || ir_same_type(stmt->value->type, &ir_f64))
        return false;
    ir_any_own_expr(stmt, find_widening, &widening);
    if (widening.constant)
        add_advice(adviser, stmt->loc,
                   "A constant such as 0.5 is a double, so these floats are computed in double. "
                   "Most GPUs do that at half the speed, or far less.",
                   "If a float's precision will do, write it as 0.5f.");
    if (widening.call)
        add_advice(adviser, stmt->loc,
                   arena_format(adviser->arena,
                                "'%s' works in double even on a float, which takes a GPU longer.",
                                widening.call->text),
                   arena_format(adviser->arena, "If a float's precision will do, call '%sf'.",
                                widening.call->text));
    return false;
}

void advise_on_arithmetic(struct adviser *adviser)
{
    ir_any_stmt(&adviser->compiled->loop->nest, advise_on_statement, adviser);
}
