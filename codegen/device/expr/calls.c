/* Calls of built-in functions. They are overloaded, so each argument has exactly its type. */
#include "codegen/device/expr/expr.h"

#include "ir/walk.h"

#include <assert.h>
#include <math.h>
#include <string.h>

/* Definitions share their operands, so following them could otherwise take exponential time. */
enum { MAX_PROOF_DEPTH = 12 };

/* The expression that a variable stands for if it never changes, or else the expression itself. */
static const struct ir_expr *definition_of(struct printer *printer, const struct ir_expr *expr)
{
    if (expr->kind != IR_VAR)
        return expr;
    const struct var_usage *use = usage_of(&printer->usage, expr->var);
    return use->first_value && !use->is_changed ? use->first_value : expr;
}

/* A bound below which a float never is, unless it is a NaN: from sums of squares and constants. */
static double lower_bound(struct printer *printer, const struct ir_expr *expr, int depth)
{
    expr = definition_of(printer, expr);
    if (expr->kind == IR_REAL)
        return expr->real;
    if (expr->kind != IR_BINARY || depth == 0)
        return -INFINITY;
    if (expr->op == IR_MUL && ir_equal(expr->operands[0], expr->operands[1]))
        return 0;
    if (expr->op != IR_ADD)
        return -INFINITY;
    return lower_bound(printer, expr->operands[0], depth - 1) +
           lower_bound(printer, expr->operands[1], depth - 1);
}

static bool is_far_from_subnormal(struct printer *printer, const struct ir_expr *expr)
{
    expr = definition_of(printer, expr);
    return expr->kind == IR_REAL && fabs(expr->real) >= 0x1p-70;
}

/* A sum with a constant c is zero or at least 2^-49 c, even if the other term is a fused product
 * with 48 bits. */
static bool is_never_subnormal(struct printer *printer, const struct ir_expr *expr)
{
    expr = definition_of(printer, expr);
    if (expr->kind == IR_BINARY && (expr->op == IR_ADD || expr->op == IR_SUB) &&
        (is_far_from_subnormal(printer, expr->operands[0]) ||
         is_far_from_subnormal(printer, expr->operands[1])))
        return true;
    /* Subnormals start below 2^-126. The margin covers rounding. */
    return lower_bound(printer, expr, MAX_PROOF_DEPTH) >= 0x1p-120;
}

static struct code call_with_operands(struct printer *printer, const char *function,
                                      const struct ir_expr *expr)
{
    const char *arguments[IR_MAX_OPERANDS];
    for (int at = 0; at < expr->operand_count; at++)
        arguments[at] = print_expr(printer, expr->operands[at]).text;
    return call_code(printer, function, expr->operand_count, arguments);
}

struct code print_call(struct printer *printer, const struct ir_expr *call)
{
    const struct intrinsic *intrinsic = find_intrinsic(call->text);
    assert(intrinsic);
    if (!strcmp(call->text, "rsqrtf") && is_never_subnormal(printer, call->operands[0]))
        return call_with_operands(printer, use_piece(printer, PIECE_NORMAL_RSQRT), call);
    if (is_one_of(call->text, "product productf"))
        use_piece_for(printer, PIECE_PRODUCT, (struct piece_arguments){.type = call->type});
    return call_with_operands(printer, printer->dialect->function_name(printer->arena, intrinsic),
                              call);
}

struct code print_extreme(struct printer *printer, const struct ir_expr *extreme)
{
    const struct dialect *dialect = printer->dialect;
    const bool is_max = extreme->op == IR_MAX;
    const char *function = extreme->type->kind == IR_FLOAT
                               ? dialect->float_extremes[extreme->type->size == 8][is_max]
                               : dialect->integer_extremes[is_max];
    if (function)
        return call_with_operands(printer, function, extreme);
    const char *left = bracketed(printer, print_expr(printer, extreme->operands[0]), PREC_SHIFT);
    const char *right = bracketed(printer, print_expr(printer, extreme->operands[1]), PREC_SHIFT);
    return code_of(printer, PREC_SELECT, "%s %s %s ? %s : %s", left, is_max ? ">" : "<", right,
                   left, right);
}
