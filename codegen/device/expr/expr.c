/* Expressions, as a person would write them.
 *
 * The IR spells out every conversion. One is left out here only where C, C++ and OpenCL C all make
 * it by themselves. Brackets stand where precedence needs them or a compiler would ask for them. */
#include "codegen/device/expr/expr.h"

#include "codegen/device/origin.h"
#include "ir/build.h"
#include "ir/walk.h"

#include <assert.h>

static const struct {
    const char *text;
    enum precedence precedence;
} operators[] = {
    [IR_ADD] = {"+", PREC_SUM},       [IR_SUB] = {"-", PREC_SUM},
    [IR_MUL] = {"*", PREC_PRODUCT},   [IR_DIV] = {"/", PREC_PRODUCT},
    [IR_MOD] = {"%", PREC_PRODUCT},   [IR_BIT_AND] = {"&", PREC_BIT_AND},
    [IR_BIT_OR] = {"|", PREC_BIT_OR}, [IR_BIT_XOR] = {"^", PREC_BIT_XOR},
    [IR_SHL] = {"<<", PREC_SHIFT},    [IR_SHR] = {">>", PREC_SHIFT},
    [IR_LT] = {"<", PREC_RELATION},   [IR_LE] = {"<=", PREC_RELATION},
    [IR_GT] = {">", PREC_RELATION},   [IR_GE] = {">=", PREC_RELATION},
    [IR_EQ] = {"==", PREC_EQUALITY},  [IR_NE] = {"!=", PREC_EQUALITY},
    [IR_AND] = {"&&", PREC_AND},      [IR_OR] = {"||", PREC_OR},
    [IR_NEGATE] = {"-", PREC_PREFIX}, [IR_BIT_NOT] = {"~", PREC_PREFIX},
    [IR_NOT] = {"!", PREC_PREFIX},
};

const char *operator_text(enum ir_op op)
{
    return operators[op].text;
}

struct code code_of(struct printer *printer, enum precedence precedence, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    const char *text = arena_vformat(printer->arena, format, values);
    va_end(values);
    return (struct code){text, precedence};
}

const char *bracketed(struct printer *printer, struct code code, enum precedence least)
{
    return code.precedence >= least ? code.text : arena_format(printer->arena, "(%s)", code.text);
}

struct code cast_code(struct printer *printer, const char *type, struct code operand)
{
    return code_of(printer, PREC_PREFIX, "(%s)%s", type, bracketed(printer, operand, PREC_PREFIX));
}

struct code call_code(struct printer *printer, const char *function, int count,
                      const char *const *arguments)
{
    struct text list = {.arena = printer->arena};
    for (int at = 0; at < count; at++)
        text_print(&list, "%s%s", at ? "," GAP : "", arguments[at]);
    return code_of(printer, PREC_POSTFIX, "%s(" OPEN "%s" CLOSE ")", function, text_string(&list));
}

struct code select_code(struct printer *printer, const struct ir_expr *condition, struct code then,
                        struct code otherwise)
{
    const char *test = bracketed(printer, print_condition(printer, condition), PREC_OR);
    const char *first = bracketed(printer, then, PREC_OR);
    /* The choices of a chain share one group, so that they line up. */
    if (otherwise.precedence == PREC_SELECT && *otherwise.text == *OPEN)
        return code_of(printer, PREC_SELECT, OPEN OPEN "%s" GAP "? %s" CLOSE GAP ": %s", test,
                       first, otherwise.text + 1);
    return code_of(printer, PREC_SELECT, OPEN OPEN "%s" GAP "? %s" CLOSE GAP ": %s" CLOSE, test,
                   first, otherwise.text);
}

/* ---- Conversions that C makes by itself */

static bool is_integral(const struct ir_type *type)
{
    return type->kind == IR_INTEGER || type->kind == IR_BOOL;
}

/* Whether the expression is a cast that keeps every value. */
static bool is_widening(const struct ir_expr *expr)
{
    if (expr->kind != IR_CAST || !ir_is_number(expr->type))
        return false;
    const struct ir_type *to = expr->type, *from = expr->operands[0]->type;
    if (from->kind == IR_BOOL)
        return to->kind == IR_INTEGER;
    return to->kind == from->kind && to->size > from->size &&
           (to->kind == IR_FLOAT || to->is_signed || !from->is_signed);
}

/* Whether the expression is one of C's integer promotions. */
static bool is_promotion(const struct ir_expr *expr)
{
    return is_widening(expr) && ir_same_type(expr->type, &ir_i32);
}

struct code print_index(struct printer *printer, const struct ir_expr *expr)
{
    while (is_widening(expr) && expr->operands[0]->type->kind != IR_BOOL &&
           !ir_same_type(expr->operands[0]->type, &ir_i8))
        expr = expr->operands[0];
    if (expr->kind == IR_INT)
        return print_literal(printer, expr, LITERAL_BARE);
    if (expr->kind == IR_CALL)
        return print_call(printer, expr);
    if (expr->kind == IR_GRID)
        return (struct code){printer->dialect->grid[expr->grid.query][expr->grid.axis],
                             PREC_POSTFIX};
    return print_expr(printer, expr);
}

struct code print_converted(struct printer *printer, const struct ir_expr *expr)
{
    while (is_widening(expr))
        expr = expr->operands[0];
    return print_index(printer, expr);
}

static bool is_bitwise(enum ir_op op)
{
    return op == IR_BIT_AND || op == IR_BIT_OR || op == IR_BIT_XOR;
}

struct code print_right(struct printer *printer, enum ir_op op, const struct ir_expr *right)
{
    if (right->kind == IR_INT && is_integral(right->type))
        return print_literal(printer, right, is_bitwise(op) ? LITERAL_MASK : LITERAL_BARE);
    const bool is_implied = is_widening(right) && right->type->kind == IR_INTEGER &&
                            right->type->is_signed && right->operands[0]->type->kind != IR_BOOL;
    return print_expr(printer, is_implied ? right->operands[0] : right);
}

static struct code print_left(struct printer *printer, const struct ir_expr *left)
{
    const bool is_implied = is_promotion(left) && left->operands[0]->type->kind != IR_BOOL;
    return print_expr(printer, is_implied ? left->operands[0] : left);
}

/* ---- Operators */

static const char *operand_text(struct printer *printer, enum ir_op op, struct code operand,
                                bool is_right)
{
    const enum precedence outer = operators[op].precedence;
    enum precedence least = outer + is_right;
    if (ir_is_comparison(op))
        least = *operand.text == '!' ? PREC_POSTFIX : PREC_SUM;
    else if (outer == PREC_SHIFT || (is_bitwise(op) && operand.precedence != outer))
        least = PREC_PREFIX;
    else if (op == IR_OR && operand.precedence == PREC_AND)
        least = PREC_BIT_OR;
    return bracketed(printer, operand, least);
}

static struct code binary_code(struct printer *printer, enum ir_op op, struct code left,
                               struct code right)
{
    return code_of(printer, operators[op].precedence, OPEN "%s %s" GAP "%s" CLOSE,
                   operand_text(printer, op, left, false), operators[op].text,
                   operand_text(printer, op, right, true));
}

static bool is_never_negative(const struct ir_expr *expr)
{
    while (is_widening(expr))
        expr = expr->operands[0];
    return is_integral(expr->type) && !expr->type->is_signed;
}

static bool is_pointless_bound(enum ir_op op, const struct ir_expr *left,
                               const struct ir_expr *right)
{
    if (right->kind != IR_INT || !is_never_negative(left))
        return false;
    return (right->type->is_signed && right->integer < 0) ||
           (right->integer == 0 && (op == IR_LT || op == IR_GE));
}

void silence_warnings_about(struct printer *printer, enum ir_op op, const struct ir_expr *left,
                            const struct ir_expr *right)
{
    bool is_odd = false;
    if (op == IR_DIV || op == IR_MOD)
        is_odd = ir_is_int(right, 0) || (right->kind == IR_REAL && right->real == 0);
    else if (op == IR_SHL || op == IR_SHR)
        is_odd =
            right->kind == IR_INT && (uint64_t)right->integer >= 8 * (uint64_t)left->type->size;
    else if (ir_is_comparison(op))
        is_odd = is_pointless_bound(op, left, right) ||
                 is_pointless_bound(op == IR_GT || op == IR_LE ? IR_LT : IR_EQ, right, left);
    if (is_odd)
        use_piece(printer, PIECE_NO_WARNINGS);
}

/* Whether a language would refuse, or doubt, a comparison of the pointers themselves. */
static bool compares_as_stored(struct printer *printer, enum ir_op op, const struct ir_expr *left,
                               const struct ir_expr *right)
{
    if (is_pointer_in_memory(&printer->usage, left) || is_pointer_in_memory(&printer->usage, right))
        return true;
    if (left->kind == IR_INT || right->kind == IR_INT)
        return left->kind == IR_ADDRESS || right->kind == IR_ADDRESS || ir_is_ordering(op);
    return !ir_same_type(left->type, right->type) || pointer_space(left) != pointer_space(right);
}

static struct code print_pointer_binary(struct printer *printer, enum ir_op op,
                                        const struct ir_expr *left, const struct ir_expr *right)
{
    if (op != IR_SUB && compares_as_stored(printer, op, left, right))
        return binary_code(printer, op, print_stored(printer, left), print_stored(printer, right));
    if (op != IR_SUB && (ir_is_int(left, 0) || ir_is_int(right, 0)))
        return binary_code(printer, op, print_pointer(printer, ir_is_int(left, 0) ? right : left),
                           (struct code){"0", PREC_POSTFIX});
    return binary_code(printer, op, print_pointer(printer, left), print_pointer(printer, right));
}

static struct code print_binary(struct printer *printer, const struct ir_expr *expr)
{
    enum ir_op op = expr->op;
    const struct ir_expr *left = expr->operands[0], *right = expr->operands[1];
    if (op == IR_MIN || op == IR_MAX)
        return print_extreme(printer, expr);
    if (op == IR_AND || op == IR_OR)
        return binary_code(printer, op, print_condition(printer, left),
                           print_condition(printer, right));
    if (left->type->kind == IR_POINTER)
        return print_pointer_binary(printer, op, left, right);
    silence_warnings_about(printer, op, left, right);
    if (op == IR_ADD && right->kind == IR_INT && right->type->is_signed && right->integer < 0 &&
        right->integer > INT32_MIN) {
        op = IR_SUB;
        right = ir_unary(printer->arena, IR_NEGATE, right);
    }
    const bool is_shift = op == IR_SHL || op == IR_SHR;
    if (left->kind == IR_INT && right->kind != IR_INT && !is_shift)
        return binary_code(printer, op, print_right(printer, op, left), print_left(printer, right));
    return binary_code(printer, op, print_left(printer, left), print_right(printer, op, right));
}

/* `operand == 0` or `operand != 0`. */
static struct code print_test(struct printer *printer, enum ir_op op, const struct ir_expr *operand)
{
    const struct code zero = {"0", PREC_POSTFIX};
    if (operand->type->kind == IR_POINTER)
        return print_pointer_binary(printer, op, operand, ir_int(printer->arena, operand->type, 0));
    return binary_code(printer, op, print_converted(printer, operand), zero);
}

static bool is_test(const struct ir_expr *expr)
{
    return expr->kind == IR_CAST && expr->type->kind == IR_BOOL;
}

/* The call that a condition tests, as in `isnan(x)`, or null. */
static const struct ir_expr *tested_call(const struct ir_expr *expr)
{
    const bool compares_with_zero =
        expr->kind == IR_BINARY && expr->op == IR_NE && ir_is_int(expr->operands[1], 0);
    const struct ir_expr *tested = is_test(expr) || compares_with_zero ? expr->operands[0] : NULL;
    return tested && tested->kind == IR_CALL && is_integral(tested->type) ? tested : NULL;
}

struct code print_condition(struct printer *printer, const struct ir_expr *expr)
{
    return tested_call(expr) ? print_call(printer, tested_call(expr)) : print_expr(printer, expr);
}

static struct code print_unary(struct printer *printer, const struct ir_expr *expr)
{
    const struct ir_expr *operand = expr->operands[0];
    if (expr->op == IR_NOT && is_test(operand) && !tested_call(operand))
        return print_test(printer, IR_EQ, operand->operands[0]);
    const struct code code =
        expr->op == IR_NOT ? print_condition(printer, operand) : print_left(printer, operand);
    const bool would_merge = expr->op == IR_NEGATE && *code.text == '-';
    return code_of(printer, PREC_PREFIX, "%s%s", operators[expr->op].text,
                   bracketed(printer, code, would_merge ? PREC_POSTFIX : PREC_PREFIX));
}

static struct code print_cast(struct printer *printer, const struct ir_expr *expr)
{
    const struct ir_expr *operand = expr->operands[0];
    if (is_test(expr))
        return print_test(printer, IR_NE, operand);
    const char *type = printed_type(printer, expr->type);
    if (operand->type->kind != IR_POINTER)
        return cast_code(printer, type, print_converted(printer, operand));
    struct code address = is_pointer_in_memory(&printer->usage, operand)
                              ? print_place(printer, operand)
                              : print_pointer(printer, operand);
    /* C++ casts no pointer to a narrower integer. */
    if (expr->type->size < 8)
        address = cast_code(printer, printed_type(printer, &ir_u64), address);
    return cast_code(printer, type, address);
}

struct code print_expr(struct printer *printer, const struct ir_expr *expr)
{
    if (expr->kind == IR_STRING)
        return (struct code){quoted(printer->arena, expr->text), PREC_POSTFIX};
    if (expr->type->kind == IR_POINTER)
        return print_pointer(printer, expr);
    switch (expr->kind) {
    case IR_INT:
    case IR_REAL:
        return print_literal(printer, expr, LITERAL_TYPED);
    case IR_UNARY:
        return print_unary(printer, expr);
    case IR_BINARY:
        return print_binary(printer, expr);
    case IR_SELECT:
        return select_code(printer, expr->operands[0], print_expr(printer, expr->operands[1]),
                           print_expr(printer, expr->operands[2]));
    case IR_CAST:
        return print_cast(printer, expr);
    case IR_CALL:
        if (expr->type->kind == IR_FLOAT)
            return print_call(printer, expr);
        return cast_code(printer, printed_type(printer, expr->type), print_call(printer, expr));
    case IR_GRID:
        return cast_code(printer, "int", print_index(printer, expr));
    default:
        assert(ir_is_place(expr));
        return print_place(printer, expr);
    }
}
