/* Operators and conversions in a stretch. Signed arithmetic is taken not to overflow. Narrow
 * unsigned arithmetic may wrap, so it has a formula only where it is fixed. */
#include "analysis/host/effects/stretch.h"

static struct value number_value(struct affine number)
{
    return (struct value){.number = number};
}

static const char *integer_spelling(const struct stretch *stretch, const struct type *type)
{
    return type_spelling(stretch->arena, type_basic(type->kind), "");
}

/* The number as the integer type holds it, where that may not be all of it. */
static struct affine wrapped(const struct stretch *stretch, struct affine number,
                             const struct type *type)
{
    if (!affine_is_fixed(&number))
        return unknown_number;
    return affine_of(
        amount_of_text(arena_format(stretch->arena, "(long)(%s)%s", integer_spelling(stretch, type),
                                    amount_operand(stretch->arena, number.start))));
}

static bool keeps_every_value(const struct type *from, const struct type *to)
{
    if (type_size(to) == 8 || from->kind == to->kind)
        return true;
    return to->kind != TYPE_BOOL && type_size(to) > type_size(from) &&
           (type_is_signed(to) || !type_is_signed(from));
}

struct value evaluate_cast(struct stretch *stretch, const struct expr *expr)
{
    const struct expr *operand = expr->cast.operand;
    if (expr->cast.kind != CAST_CONVERT)
        return evaluate_place(stretch, operand);
    if (!expr->cast.is_implicit)
        evaluate_written_lengths(stretch, expr->type, expr->tokens.first);
    struct value value = evaluate(stretch, operand);
    if (is_followed_integer(expr->type) && is_followed_integer(operand->type))
        return number_value(keeps_every_value(operand->type, expr->type)
                                ? value.number
                                : wrapped(stretch, value.number, expr->type));
    return expr->type->kind == operand->type->kind ? value : unknown_value;
}

/* An operation that is not linear, on fixed numbers, if it cannot trap. */
static struct affine fixed_operation(const struct stretch *stretch, const struct expr *expr,
                                     struct affine left, struct affine right)
{
    enum op op = expr->binary.op;
    if (!affine_is_fixed(&left) || !affine_is_fixed(&right))
        return unknown_number;
    bool is_partial = op == OP_DIV || op == OP_MOD || op == OP_SHL || op == OP_SHR;
    if (is_partial && (right.start.text || right.start.constant <= 0))
        return unknown_number;
    struct arena *arena = stretch->arena;
    const char *a = amount_operand(arena, left.start), *b = amount_operand(arena, right.start);
    const struct type *type = expr->binary.left->type;
    if (type_is_signed(type) || op == OP_AND || op == OP_OR)
        return affine_of(amount_of_text(arena_format(
            arena, "(%s%s %s %s)", left.start.text ? "" : "(long)", a, op_spelling(op), b)));
    return affine_of(amount_of_text(arena_format(
        arena, "(long)((%s)%s %s %s)", integer_spelling(stretch, type), a, op_spelling(op), b)));
}

static struct affine negated(const struct stretch *stretch, struct affine number)
{
    return affine_multiply(stretch->arena, number, affine_of(amount_of(-1)));
}

static struct value arithmetic_result(const struct stretch *stretch, struct affine number,
                                      const struct type *type)
{
    bool may_wrap = !type_is_signed(type) && type_size(type) < 8;
    return number_value(may_wrap ? wrapped(stretch, number, type) : number);
}

struct value evaluate_binary(struct stretch *stretch, const struct expr *expr)
{
    struct value left = evaluate(stretch, expr->binary.left);
    enum op op = expr->binary.op;
    struct affine right =
        (op == OP_AND || op == OP_OR ? evaluate_perhaps : evaluate)(stretch, expr->binary.right)
            .number;
    if (op == OP_SUB)
        right = negated(stretch, right);
    if (expr->type->kind == TYPE_POINTER) {
        left.may_go_back |= op == OP_SUB || !is_never_negative(expr->binary.right);
        return advance_pointer(stretch, left, right, expr->type->base);
    }
    if (!is_followed_integer(expr->binary.left->type) ||
        !is_followed_integer(expr->binary.right->type))
        return unknown_value;
    if (op == OP_ADD || op == OP_SUB)
        return arithmetic_result(stretch, affine_add(stretch->arena, left.number, right),
                                 expr->type);
    if (op == OP_MUL)
        return arithmetic_result(stretch, affine_multiply(stretch->arena, left.number, right),
                                 expr->type);
    return number_value(fixed_operation(stretch, expr, left.number, right));
}

struct value evaluate_unary(struct stretch *stretch, const struct expr *expr)
{
    if (expr_is_lvalue(expr))
        return evaluate_load(stretch, expr);
    struct affine operand = evaluate(stretch, expr->unary.operand).number;
    if (!is_followed_integer(expr->unary.operand->type))
        return unknown_value;
    if (expr->unary.op == OP_NEGATE)
        return arithmetic_result(stretch, negated(stretch, operand), expr->type);
    if (expr->unary.op != OP_NOT || !affine_is_fixed(&operand))
        return unknown_value;
    return number_value(affine_of(amount_of_text(
        arena_format(stretch->arena, "(long)!%s", amount_operand(stretch->arena, operand.start)))));
}
