#include "parser/expr/operator.h"

#include "parser/expr/convert.h"
#include "parser/expr/expr.h"

/* What the operands of an operation are converted to, and what it gives. */
struct typing {
    const struct type *left, *right, *result;
};

static const struct typing INVALID = {0};

static struct token_range spanning(const struct expr *first, const struct expr *last)
{
    return (struct token_range){first->tokens.first, last->tokens.last};
}

static struct expr *operation(struct parser *parser, enum expr_kind kind, const struct type *type,
                              struct token_range range, int token)
{
    struct expr *expr = expr_new(parser, kind, type, range);
    expr->loc = token_loc(parser, token);
    return expr;
}

static bool is_pointer(const struct type *type)
{
    return type->kind == TYPE_POINTER;
}

static bool can_step(const struct type *type)
{
    return is_pointer(type) && (type_is_complete(type->base) || type->base->kind == TYPE_VOID);
}

static const struct type *unary_type(struct parser *parser, enum op op, const struct expr *operand)
{
    const struct type *type = operand->type;
    if (op == OP_NOT)
        return type_is_scalar(type) ? type_basic(TYPE_INT) : NULL;
    if (op == OP_REAL || op == OP_IMAG)
        return type->kind == TYPE_COMPLEX
                   ? type_qualified(parser->arena, type->base, type->qualifiers)
               : type_is_arithmetic(type) ? type
                                          : NULL;
    if (op == OP_BIT_NOT && type_is_floating(type))
        return NULL;
    return type_is_arithmetic(type) || type->kind == TYPE_VECTOR ? promoted_type(parser, operand)
                                                                 : NULL;
}

struct expr *expr_unary(struct parser *parser, enum op op, struct expr *operand,
                        struct token_range range)
{
    operand = decay(parser, operand);
    if (operand->kind == EXPR_ERROR)
        return expr_error(parser, range);
    const struct type *type = unary_type(parser, op, operand);
    if (!type)
        return expr_refuse(parser, range.first, range, "'%s' cannot be applied to '%s'",
                           op_spelling(op), type_name(parser, operand->type));
    if (op == OP_ADD)
        return expr_cast(parser, type, operand, range);
    struct expr *expr = expr_new(parser, EXPR_UNARY, type, range);
    expr->unary.op = op;
    expr->unary.operand = op == OP_NEGATE || op == OP_BIT_NOT ? promote(parser, operand) : operand;
    return wrap_to_precision(parser, with_child(parser, expr, expr->unary.operand));
}

static struct typing type_pointer_operation(enum op op, const struct type *left,
                                            const struct type *right)
{
    if (op_is_comparison(op)) {
        const struct type *pointer = is_pointer(left) ? left : right;
        const struct type *other = is_pointer(left) ? right : left;
        if (is_pointer(other) || type_is_integer(other))
            return (struct typing){pointer, pointer, type_basic(TYPE_INT)};
    } else if ((op == OP_ADD || op == OP_SUB) && can_step(left) && type_is_integer(right)) {
        return (struct typing){left, right, left};
    } else if (op == OP_ADD && type_is_integer(left) && can_step(right)) {
        return (struct typing){left, right, right};
    } else if (op == OP_SUB && can_step(left) && is_pointer(right) &&
               type_same_unqualified(left->base, right->base)) {
        return (struct typing){left, left, type_basic(TYPE_LONG)};
    }
    return INVALID;
}

/* A scalar is spread over the lanes. A comparison gives signed integers as wide as they are. */
static struct typing type_vector_operation(struct parser *parser, enum op op,
                                           const struct type *left, const struct type *right)
{
    const struct type *vector = left->kind == TYPE_VECTOR ? left : right;
    const struct type *other = vector == left ? right : left;
    if (other->kind != TYPE_VECTOR && !type_is_arithmetic(other))
        return INVALID;
    if (!op_is_comparison(op))
        return (struct typing){vector, vector, vector};
    enum type_kind lane = TYPE_SCHAR;
    while (type_size(type_basic(lane)) < type_size(vector->base))
        lane += 2;
    struct type mask = {.kind = TYPE_VECTOR, .base = type_basic(lane), .length = vector->length};
    return (struct typing){vector, vector, arena_copy(parser->arena, &mask, sizeof mask)};
}

static struct typing type_arithmetic(struct parser *parser, enum op op, const struct type *left,
                                     const struct type *right)
{
    bool needs_integers = op >= OP_MOD && op <= OP_BIT_XOR;
    if (needs_integers ? !type_is_integer(left) || !type_is_integer(right)
                       : !type_is_arithmetic(left) || !type_is_arithmetic(right))
        return INVALID;
    if (op == OP_SHL || op == OP_SHR)
        return (struct typing){left, right, left};
    const struct type *common = common_type(parser, left, right);
    if (op_is_comparison(op))
        return common->kind == TYPE_COMPLEX && op != OP_EQ && op != OP_NE
                   ? INVALID
                   : (struct typing){common, common, type_basic(TYPE_INT)};
    if (common->kind != TYPE_COMPLEX)
        return (struct typing){common, common, common};
    return (struct typing){left->kind == TYPE_COMPLEX ? common : common->base,
                           right->kind == TYPE_COMPLEX ? common : common->base, common};
}

static struct typing type_operation(struct parser *parser, enum op op, const struct expr *left,
                                    const struct expr *right)
{
    if (op == OP_AND || op == OP_OR) {
        const struct type *a = value_type(parser, left), *b = value_type(parser, right);
        return type_is_scalar(a) && type_is_scalar(b) ? (struct typing){a, b, type_basic(TYPE_INT)}
                                                      : INVALID;
    }
    const struct type *a = promoted_type(parser, left), *b = promoted_type(parser, right);
    if (is_pointer(a) || is_pointer(b))
        return type_pointer_operation(op, a, b);
    if (a->kind == TYPE_VECTOR || b->kind == TYPE_VECTOR)
        return type_vector_operation(parser, op, a, b);
    return type_arithmetic(parser, op, a, b);
}

static struct expr *refuse_operands(struct parser *parser, const struct expr *left,
                                    const struct expr *right, int token)
{
    if (left->kind == EXPR_ERROR || right->kind == EXPR_ERROR)
        return expr_error(parser, spanning(left, right));
    return expr_refuse(parser, token, spanning(left, right), "'%s' cannot combine '%s' and '%s'",
                       parser->tokens[token].text, type_name(parser, value_type(parser, left)),
                       type_name(parser, value_type(parser, right)));
}

struct expr *expr_binary(struct parser *parser, enum op op, struct expr *left, struct expr *right,
                         int token)
{
    struct typing typing = type_operation(parser, op, left, right);
    if (!typing.result)
        return refuse_operands(parser, left, right, token);
    struct expr *expr = operation(parser, EXPR_BINARY, typing.result, spanning(left, right), token);
    left = convert(parser, left, typing.left);
    right = convert(parser, right, typing.right);
    bool swaps = op == OP_ADD && is_pointer(right->type);
    expr->binary.op = op;
    expr->binary.left = swaps ? right : left;
    expr->binary.right = swaps ? left : right;
    return wrap_to_precision(parser, with_child(parser, with_child(parser, expr, left), right));
}

static bool is_modifiable(struct parser *parser, const struct expr *target, int token)
{
    const char *problem = NULL;
    if (target->kind == EXPR_ERROR)
        return false;
    if (target->type->kind == TYPE_ARRAY)
        problem = "it is an array";
    else if (!expr_is_lvalue(target))
        problem = "it is not a variable, an element or a member";
    else if (target->type->qualifiers & QUALIFIER_CONST)
        problem = "it is const";
    if (problem)
        error_at(parser, token, "cannot change '%s': %s", expr_text(parser->unit, target), problem);
    return !problem;
}

struct expr *expr_increment(struct parser *parser, enum op op, struct expr *target, bool is_postfix,
                            struct token_range range)
{
    int token = is_postfix ? range.last : range.first;
    if (!is_modifiable(parser, target, token))
        return expr_error(parser, range);
    const struct type *type = value_type(parser, target);
    if (!type_is_arithmetic(type) && !can_step(type) && type->kind != TYPE_VECTOR)
        return expr_refuse(parser, token, range, "'%s' cannot be applied to '%s'",
                           op == OP_ADD ? "++" : "--", type_name(parser, type));
    struct expr *expr = expr_new(parser, EXPR_INCREMENT, type, range);
    expr->increment.op = op;
    expr->increment.is_postfix = is_postfix;
    expr->increment.target = target;
    return with_child(parser, expr, target);
}

struct expr *expr_assign(struct parser *parser, enum op op, struct expr *target, struct expr *value,
                         int token)
{
    struct token_range range = spanning(target, value);
    if (!is_modifiable(parser, target, token))
        return expr_error(parser, range);
    struct expr *expr = operation(parser, EXPR_ASSIGN, value_type(parser, target), range, token);
    expr->assign.op = op;
    expr->assign.target = target;
    if (op == OP_NONE) {
        expr->assign.computation = expr->type;
        expr->assign.value = convert_as_if_assigned(parser, value, expr->type);
    } else {
        struct typing typing = type_operation(parser, op, target, value);
        if (!typing.result)
            return refuse_operands(parser, target, value, token);
        expr->assign.computation = typing.left;
        expr->assign.value = convert(parser, value, typing.right);
    }
    return with_child(parser, with_child(parser, expr, target), expr->assign.value);
}

struct expr *expr_comma(struct parser *parser, struct expr *left, struct expr *right, int token)
{
    struct expr *expr =
        operation(parser, EXPR_COMMA, value_type(parser, right), spanning(left, right), token);
    expr->binary.left = left = decay(parser, left);
    expr->binary.right = right = decay(parser, right);
    return with_child(parser, with_child(parser, expr, left), right);
}

/* C11 6.5.15p6. Like gcc, makes `void *` of two that disagree. */
static const struct type *common_pointer(struct parser *parser, const struct expr *a,
                                         const struct expr *b)
{
    const struct type *first = value_type(parser, a), *second = value_type(parser, b);
    if (!is_pointer(first) || !is_pointer(second)) {
        const struct type *pointer = is_pointer(first) ? first : second;
        return type_is_integer(pointer == first ? second : first) ? pointer : NULL;
    }
    if (is_null_pointer_constant(b))
        return first;
    if (is_null_pointer_constant(a))
        return second;
    const struct type *target = !type_same_unqualified(first->base, second->base)
                                    ? type_basic(TYPE_VOID)
                                : type_is_complete(first->base) ? first->base
                                                                : second->base;
    unsigned qualifiers = type_innermost_element(first->base)->qualifiers |
                          type_innermost_element(second->base)->qualifiers;
    return type_pointer(parser->arena, type_qualified(parser->arena, target, qualifiers));
}

static const struct type *conditional_type(struct parser *parser, const struct expr *a,
                                           const struct expr *b)
{
    const struct type *first = promoted_type(parser, a), *second = promoted_type(parser, b);
    if (first->kind == TYPE_VOID || second->kind == TYPE_VOID)
        return type_basic(TYPE_VOID);
    if (type_is_arithmetic(first) && type_is_arithmetic(second))
        return common_type(parser, first, second);
    if (is_pointer(first) || is_pointer(second))
        return common_pointer(parser, a, b);
    return type_same_unqualified(first, second) ? first : NULL;
}

struct expr *expr_conditional(struct parser *parser, struct expr *condition, struct expr *then,
                              struct expr *otherwise, int token)
{
    struct token_range range = spanning(condition, otherwise);
    condition = as_condition(parser, condition);
    const struct type *type = conditional_type(parser, then ? then : condition, otherwise);
    if (!type)
        return expr_widen(refuse_operands(parser, then ? then : condition, otherwise, token),
                          range);
    struct expr *expr = operation(parser, EXPR_CONDITIONAL, type, range, token);
    expr->conditional.condition = condition;
    expr->conditional.then = then = then ? convert(parser, then, type) : NULL;
    expr->conditional.otherwise = otherwise = convert(parser, otherwise, type);
    expr = with_child(parser, with_child(parser, expr, condition), otherwise);
    return then ? with_child(parser, expr, then) : expr;
}
