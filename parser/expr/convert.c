#include "parser/expr/convert.h"

#include "parser/constant.h"
#include "parser/expr/expr.h"

#include <string.h>

static struct expr *implicit_cast(struct parser *parser, enum cast_kind kind, struct expr *operand,
                                  const struct type *type)
{
    struct expr *cast = expr_new(parser, EXPR_CAST, type, operand->tokens);
    cast->loc = operand->loc;
    cast->cast.kind = kind;
    cast->cast.is_implicit = true;
    cast->cast.operand = operand;
    return with_child(parser, cast, operand);
}

void mark_address_taken(const struct expr *expr)
{
    struct symbol *symbol = expr->kind == EXPR_NAME ? expr->symbol : expr_root_variable(expr);
    if (symbol)
        symbol->is_address_taken = true;
}

static bool decays(const struct expr *expr)
{
    return expr->type->kind == TYPE_ARRAY || expr->type->kind == TYPE_FUNCTION;
}

const struct type *value_type(struct parser *parser, const struct expr *expr)
{
    const struct type *type = expr->type;
    if (decays(expr))
        return type_pointer(parser->arena, type->kind == TYPE_ARRAY ? type->base : type);
    return type_unqualified(parser->arena, type);
}

struct expr *decay_in_place(struct parser *parser, struct expr *expr)
{
    if (!decays(expr))
        return expr;
    return implicit_cast(parser,
                         expr->type->kind == TYPE_ARRAY ? CAST_ARRAY_DECAY : CAST_FUNCTION_DECAY,
                         expr, value_type(parser, expr));
}

struct expr *decay(struct parser *parser, struct expr *expr)
{
    if (decays(expr))
        mark_address_taken(expr);
    return decay_in_place(parser, expr);
}

struct expr *wrap_to_precision(struct parser *parser, struct expr *expr)
{
    const struct type *type = expr->type;
    if (!type->precision || type_is_signed(type))
        return expr;
    struct expr *masked = expr_new(parser, EXPR_BINARY, type, expr->tokens);
    masked->loc = expr->loc;
    masked->binary.op = OP_BIT_AND;
    masked->binary.left = expr;
    masked->binary.right =
        expr_integer(parser, INT64_MAX >> (63 - type->precision), type, expr->tokens);
    return with_child(parser, masked, expr);
}

struct expr *convert(struct parser *parser, struct expr *expr, const struct type *type)
{
    expr = decay(parser, expr);
    if (expr->kind == EXPR_ERROR || type_same_unqualified(expr->type, type))
        return expr;
    return wrap_to_precision(
        parser, implicit_cast(parser, CAST_CONVERT, expr, type_unqualified(parser->arena, type)));
}

static bool is_assignable(const struct type *to, const struct type *from)
{
    if (to->kind == TYPE_POINTER)
        return from->kind == TYPE_POINTER || type_is_integer(from);
    if (type_is_arithmetic(to))
        return type_is_arithmetic(from) || (from->kind == TYPE_POINTER && type_is_integer(to));
    /* The machine's own builtins, whose types we do not know, pass for int. */
    if (to->kind == TYPE_VECTOR)
        return from->kind == TYPE_VECTOR || from->kind == TYPE_INT;
    return type_is_record(to) && type_same_unqualified(to, from) && type_is_complete(to);
}

struct expr *convert_as_if_assigned(struct parser *parser, struct expr *expr,
                                    const struct type *type)
{
    expr = decay(parser, expr);
    if (expr->kind == EXPR_ERROR || type->kind == TYPE_ERROR)
        return expr_error(parser, expr->tokens);
    if (!is_assignable(type, expr->type))
        return expr_refuse(parser, expr->tokens.first, expr->tokens, "cannot convert '%s' to '%s'",
                           type_name(parser, expr->type), type_name(parser, type));
    return convert(parser, expr, type);
}

/* The bit-field whose value `expr` has, or null. */
static const struct member *bit_field_of(const struct expr *expr)
{
    while (expr->kind == EXPR_COMMA)
        expr = expr->binary.right;
    if (expr->kind == EXPR_ASSIGN)
        expr = expr->assign.target;
    else if (expr->kind == EXPR_INCREMENT)
        expr = expr->increment.target;
    return expr->kind == EXPR_MEMBER && expr->member.member->is_bit_field ? expr->member.member
                                                                          : NULL;
}

const struct type *promoted_type(struct parser *parser, const struct expr *expr)
{
    const struct type *type = expr->type;
    if (!type_is_integer(type))
        return value_type(parser, expr);
    const struct member *bit_field = bit_field_of(expr);
    if (type->kind < TYPE_INT || (bit_field && bit_field->bit_width < 32))
        return type_basic(TYPE_INT);
    if (bit_field && bit_field->bit_width == 32)
        return type_basic(type_is_signed(type) ? TYPE_INT : TYPE_UINT);
    if (bit_field && bit_field->bit_width < 64 && !parser->dialect.is_clang) {
        struct type narrow = {.kind = type_is_signed(type) ? TYPE_LONG : TYPE_ULONG,
                              .precision = bit_field->bit_width};
        return arena_copy(parser->arena, &narrow, sizeof narrow);
    }
    return type->tag ? type_basic(type->kind) : value_type(parser, expr);
}

struct expr *promote(struct parser *parser, struct expr *expr)
{
    return convert(parser, expr, promoted_type(parser, expr));
}

struct expr *promote_argument(struct parser *parser, struct expr *expr)
{
    if (expr->type->kind == TYPE_FLOAT && !expr->type->keyword)
        return convert(parser, expr, type_basic(TYPE_DOUBLE));
    return promote(parser, expr);
}

/* Between types of one format, _Float64 wins over double, and double over _Float32x. */
static int preference(const struct type *type)
{
    return !type->keyword ? 1 : strchr(type->keyword, 'x') ? 0 : 2;
}

static int64_t precision(const struct type *integer)
{
    return integer->precision ? integer->precision : 8 * type_size(integer);
}

static const struct type *common_real_type(const struct type *a, const struct type *b)
{
    if (type_is_integer(a) && type_is_integer(b) && precision(a) != precision(b))
        return precision(a) > precision(b) ? a : b;
    if (a->kind == b->kind)
        return preference(b) > preference(a) ? b : a;
    const struct type *higher = a->kind > b->kind ? a : b, *lower = higher == a ? b : a;
    /* Only long long beside unsigned long: neither holds all the other's values. */
    if (type_is_signed(higher) && !type_is_signed(lower) && type_size(higher) == type_size(lower))
        return type_basic(higher->kind + 1);
    return higher;
}

const struct type *common_type(struct parser *parser, const struct type *a, const struct type *b)
{
    if (a->kind != TYPE_COMPLEX && b->kind != TYPE_COMPLEX)
        return common_real_type(a, b);
    return type_complex(parser->arena, common_real_type(a->kind == TYPE_COMPLEX ? a->base : a,
                                                        b->kind == TYPE_COMPLEX ? b->base : b));
}

struct expr *as_condition(struct parser *parser, struct expr *expr)
{
    expr = decay(parser, expr);
    if (expr->kind == EXPR_ERROR || type_is_scalar(expr->type))
        return expr;
    return expr_refuse(parser, expr->tokens.first, expr->tokens,
                       "a condition must be a number or a pointer, not '%s'",
                       type_name(parser, expr->type));
}

bool is_null_pointer_constant(const struct expr *expr)
{
    const struct type *type = expr->type;
    if (expr->kind == EXPR_CAST && type->kind == TYPE_POINTER && type->base->kind == TYPE_VOID &&
        !type->base->qualifiers)
        expr = expr->cast.operand;
    int64_t value;
    return type_is_integer(expr->type) && const_int(expr, &value) && value == 0;
}
