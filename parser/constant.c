#include "parser/constant.h"

#include "support/text.h"

#include <math.h>
#include <string.h>

typedef unsigned __int128 bits;

/* The type of the expression says which field holds. */
struct value {
    bits integer; /* Extended as its type's sign says. */
    long double floating;
};

static bool evaluate(const struct expr *expr, struct value *value);

static bool is_integer_like(const struct type *type)
{
    return type_is_integer(type) || type->kind == TYPE_POINTER;
}

/* Beyond these, long double would not round as the target does. */
static bool is_exact_floating(const struct type *type)
{
    return type->kind >= TYPE_FLOAT && type->kind <= TYPE_LDOUBLE;
}

static bits wrapped(bits value, const struct type *type)
{
    int spare = 128 - 8 * (int)type_size(type);
    return type_is_signed(type) ? (bits)((__int128)(value << spare) >> spare)
                                : value << spare >> spare;
}

static long double rounded(long double value, const struct type *type)
{
    if (type->kind == TYPE_FLOAT)
        return (float)value;
    return type->kind == TYPE_DOUBLE ? (double)value : value;
}

static long double as_floating(struct value value, const struct type *type)
{
    if (type_is_floating(type))
        return value.floating;
    return type_is_signed(type) ? (long double)(__int128)value.integer : (long double)value.integer;
}

bool const_truth(const struct expr *expr, bool *value)
{
    struct value result;
    if (!evaluate(expr, &result))
        return false;
    *value = as_floating(result, expr->type) != 0;
    return true;
}

static bool evaluate_truth(const struct expr *expr, bool negated, struct value *value)
{
    bool truth;
    if (!const_truth(expr, &truth))
        return false;
    value->integer = truth != negated;
    return true;
}

static bool add_elements(bits *address, const struct type *pointer, bits count)
{
    int64_t size = type_size(pointer->base);
    *address += count * (bits)size;
    return size >= 0;
}

/* An address reckoned from a constant pointer, as the traditional offsetof does. */
static bool evaluate_address(const struct expr *lvalue, struct value *value)
{
    struct value index;
    switch (lvalue->kind) {
    case EXPR_DEREF:
        return evaluate(lvalue->operand, value);
    case EXPR_MEMBER:
        if (!evaluate_address(lvalue->member.base, value))
            return false;
        value->integer += (bits)lvalue->member.member->offset;
        return true;
    case EXPR_INDEX:
        return evaluate(lvalue->index.base, value) && evaluate(lvalue->index.index, &index) &&
               add_elements(&value->integer, lvalue->index.base->type, index.integer);
    default:
        return false;
    }
}

static bool convert(const struct type *from, const struct type *to, struct value *value)
{
    if (type_is_floating(to)) {
        value->floating = as_floating(*value, from);
    } else if (to->kind == TYPE_BOOL) {
        value->integer = as_floating(*value, from) != 0;
    } else if (type_is_floating(from)) {
        if (!(value->floating > -0x1p127L && value->floating < 0x1p127L))
            return false;
        value->integer = (bits)(__int128)value->floating;
        return wrapped(value->integer, to) == value->integer;
    }
    return true;
}

static bool evaluate_unary(const struct expr *expr, struct value *value)
{
    if (expr->unary.op == OP_NOT)
        return evaluate_truth(expr->unary.operand, true, value);
    if (expr->unary.op > OP_BIT_NOT || !evaluate(expr->unary.operand, value))
        return false;
    value->integer = expr->unary.op == OP_NEGATE ? -value->integer : ~value->integer;
    value->floating = -value->floating;
    return true;
}

#define COMPARE(op, a, b)         \
    ((op) == OP_EQ   ? (a) == (b) \
     : (op) == OP_NE ? (a) != (b) \
     : (op) == OP_LT ? (a) < (b)  \
     : (op) == OP_LE ? (a) <= (b) \
     : (op) == OP_GT ? (a) > (b)  \
                     : (a) >= (b))

#define CALCULATE(op, a, b)       \
    ((op) == OP_ADD   ? (a) + (b) \
     : (op) == OP_SUB ? (a) - (b) \
     : (op) == OP_MUL ? (a) * (b) \
                      : (a) / (b))

static bool compare(enum op op, const struct type *type, struct value a, struct value b)
{
    if (type_is_floating(type))
        return COMPARE(op, a.floating, b.floating);
    if (type_is_signed(type))
        return COMPARE(op, (__int128)a.integer, (__int128)b.integer);
    return COMPARE(op, a.integer, b.integer);
}

/* A double is calculated as one: through long double it would be rounded twice. */
static long double calculate_floating(enum op op, const struct type *type, long double a,
                                      long double b)
{
    return type->kind == TYPE_DOUBLE ? CALCULATE(op, (double)a, (double)b) : CALCULATE(op, a, b);
}

static bits divide(enum op op, bool is_signed, bits a, bits b)
{
    bits quotient = !is_signed ? a / b : b == (bits)-1 ? -a : (bits)((__int128)a / (__int128)b);
    return op == OP_DIV ? quotient : a - quotient * b;
}

static bool calculate_integer(enum op op, const struct type *type, bits *a, bits b)
{
    if ((op == OP_DIV || op == OP_MOD) && b == 0)
        return false;
    if ((op == OP_SHL || op == OP_SHR) && b >= (bits)type_size(type) * 8)
        return false;
    switch (op) {
    case OP_DIV:
    case OP_MOD:
        *a = divide(op, type_is_signed(type), *a, b);
        break;
    case OP_SHL:
        *a <<= b;
        break;
    case OP_SHR:
        *a = type_is_signed(type) ? (bits)((__int128)*a >> b) : *a >> b;
        break;
    case OP_BIT_AND:
        *a &= b;
        break;
    case OP_BIT_OR:
        *a |= b;
        break;
    case OP_BIT_XOR:
        *a ^= b;
        break;
    default:
        *a = op == OP_MUL ? *a * b : op == OP_ADD ? *a + b : *a - b;
    }
    return true;
}

static bool evaluate_binary(const struct expr *expr, struct value *value)
{
    enum op op = expr->binary.op;
    const struct expr *left = expr->binary.left, *right = expr->binary.right;
    if (op == OP_AND || op == OP_OR)
        return evaluate_truth(left, false, value) &&
               (value->integer == (op == OP_OR) || evaluate_truth(right, false, value));

    struct value other;
    if (!evaluate(left, value) || !evaluate(right, &other))
        return false;
    if (op_is_comparison(op)) {
        value->integer = compare(op, left->type, *value, other);
        return true;
    }
    if (type_is_floating(expr->type)) {
        value->floating = calculate_floating(op, expr->type, value->floating, other.floating);
        return true;
    }
    if (right->type->kind == TYPE_POINTER) {
        int64_t size = type_size(left->type->base);
        value->integer -= other.integer;
        return size > 0 && calculate_integer(OP_DIV, expr->type, &value->integer, (bits)size);
    }
    if (left->type->kind == TYPE_POINTER)
        return add_elements(&value->integer, left->type,
                            op == OP_ADD ? other.integer : -other.integer);
    return calculate_integer(op, expr->type, &value->integer, other.integer);
}

static bool evaluate_conditional(const struct expr *expr, struct value *value)
{
    const struct expr *condition = expr->conditional.condition;
    if (!evaluate(condition, value))
        return false;
    if (as_floating(*value, condition->type) == 0)
        return evaluate(expr->conditional.otherwise, value);
    return expr->conditional.then ? evaluate(expr->conditional.then, value)
                                  : convert(condition->type, expr->type, value);
}

static bool evaluate_bit_builtin(const char *name, const struct expr *argument, struct value *value)
{
    if (!type_is_integer(argument->type) || !evaluate(argument, value))
        return false;
    unsigned long long word = (unsigned long long)value->integer;
    int spare = 64 - 8 * (int)type_size(argument->type);
    if (starts_with(name, "popcount"))
        value->integer = (bits)__builtin_popcountll(word);
    else if (starts_with(name, "ffs"))
        value->integer = (bits)__builtin_ffsll((long long)word);
    else if (starts_with(name, "ctz") && word)
        value->integer = (bits)__builtin_ctzll(word);
    else if (starts_with(name, "clz") && word)
        value->integer = (bits)(__builtin_clzll(word) - spare);
    else if (starts_with(name, "bswap") && spare >= 0)
        value->integer = __builtin_bswap64(word) >> spare;
    else
        return strcmp(name, "expect") == 0;
    return true;
}

/* The builtins that headers and macros put where C wants a constant. */
static bool evaluate_call(const struct expr *call, struct value *value)
{
    const struct symbol *function = expr_called_function(call);
    if (!function || !starts_with(function->name, "__builtin_"))
        return false;
    const char *name = function->name + strlen("__builtin_");
    if (!call->call.arguments.count) {
        value->floating = INFINITY;
        return starts_with(name, "inf") || starts_with(name, "huge_val");
    }
    const struct expr *argument = call->call.arguments.items[0];
    const struct expr *string = expr_without_implicit_casts(argument);
    if (string->kind != EXPR_STRING)
        return evaluate_bit_builtin(name, argument, value);
    value->integer = strlen(string->string.bytes);
    value->floating = NAN;
    return strcmp(name, "strlen") == 0 ||
           (starts_with(name, "nan") && !starts_with(name, "nans") && !value->integer);
}

static bool evaluate_unrounded(const struct expr *expr, struct value *value)
{
    switch (expr->kind) {
    case EXPR_INTEGER:
        value->integer = (bits)expr->integer;
        return true;
    case EXPR_FLOATING:
        value->floating = expr->floating;
        return true;
    case EXPR_NAME:
        return expr->symbol->is_constexpr &&
               evaluate(expr->symbol->initializer->items.items[0].value, value);
    case EXPR_ADDRESS:
        return evaluate_address(expr->operand, value);
    case EXPR_CAST:
        if (expr->cast.kind != CAST_CONVERT)
            return evaluate_address(expr->cast.operand, value);
        return evaluate(expr->cast.operand, value) &&
               convert(expr->cast.operand->type, expr->type, value);
    case EXPR_UNARY:
        return evaluate_unary(expr, value);
    case EXPR_BINARY:
        return evaluate_binary(expr, value);
    case EXPR_CONDITIONAL:
        return evaluate_conditional(expr, value);
    case EXPR_CALL:
        return evaluate_call(expr, value);
    default:
        return false;
    }
}

static bool evaluate(const struct expr *expr, struct value *value)
{
    *value = (struct value){0};
    bool is_integer = is_integer_like(expr->type);
    if (!(is_integer || is_exact_floating(expr->type)) || !evaluate_unrounded(expr, value))
        return false;
    if (is_integer)
        value->integer = wrapped(value->integer, expr->type);
    else
        value->floating = rounded(value->floating, expr->type);
    return true;
}

bool const_int(const struct expr *expr, int64_t *value)
{
    struct value result;
    if (!is_integer_like(expr->type) || !evaluate(expr, &result))
        return false;
    int64_t low = (int64_t)result.integer;
    if (result.integer != (type_is_signed(expr->type) ? (bits)low : (uint64_t)low))
        return false;
    *value = low;
    return true;
}

bool const_float(const struct expr *expr, long double *value)
{
    struct value result;
    if (expr->type->kind == TYPE_POINTER || !evaluate(expr, &result))
        return false;
    *value = as_floating(result, expr->type);
    return true;
}
