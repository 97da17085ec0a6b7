#include "parser/expr/expr.h"

#include "parser/decl/declaration.h"
#include "parser/decl/initializer.h"
#include "parser/decl/tag.h"
#include "parser/expr/convert.h"
#include "parser/expr/literal.h"

#include <string.h>

struct expr *expr_new(struct parser *parser, enum expr_kind kind, const struct type *type,
                      struct token_range range)
{
    struct expr *expr = NEW(parser->arena, struct expr);
    expr->kind = type->kind == TYPE_ERROR ? EXPR_ERROR : kind;
    expr->type = type;
    expr->tokens = range;
    expr->loc = token_loc(parser, range.first);
    return expr;
}

struct expr *expr_error(struct parser *parser, struct token_range range)
{
    return expr_new(parser, EXPR_ERROR, type_basic(TYPE_ERROR), range);
}

struct expr *expr_refuse(struct parser *parser, int token, struct token_range range,
                         const char *format, ...)
{
    va_list values;
    va_start(values, format);
    error_at(parser, token, "%s", arena_vformat(parser->arena, format, values));
    va_end(values);
    return expr_error(parser, range);
}

struct expr *with_child(struct parser *parser, struct expr *parent, const struct expr *child)
{
    if (parent->kind == EXPR_ERROR || child->kind == EXPR_ERROR)
        return expr_error(parser, parent->tokens);
    if (child->height >= DEEPEST_TREE)
        return expr_refuse(parser, parent->tokens.first, parent->tokens,
                           "the expression is nested too deeply: split it into several statements");
    if (child->height >= parent->height)
        parent->height = child->height + 1;
    return parent;
}

struct expr *expr_integer(struct parser *parser, int64_t value, const struct type *type,
                          struct token_range range)
{
    struct expr *expr = expr_new(parser, EXPR_INTEGER, type, range);
    expr->integer = value;
    return expr;
}

struct expr *expr_int(struct parser *parser, int value, struct token_range range)
{
    return expr_integer(parser, value, type_basic(TYPE_INT), range);
}

struct expr *expr_widen(struct expr *expr, struct token_range range)
{
    expr->tokens = range;
    return expr;
}

/* The name is then declared as an error, so that it is reported once. */
static struct expr *undeclared(struct parser *parser, struct token_range range)
{
    int token = range.last;
    const char *name = parser->tokens[token].text;
    if (parser->tokens[token + 1].kind == TOKEN_NAME)
        error_at(parser, token, "unknown type name '%s'", name);
    else
        error_at(parser, token, "'%s' is not declared", name);
    scope_add(parser, symbol_new(parser, SYMBOL_VARIABLE, token, type_basic(TYPE_ERROR)));
    return expr_error(parser, range);
}

struct expr *expr_name(struct parser *parser, struct token_range range)
{
    const char *name = parser->tokens[range.last].text;
    struct symbol *symbol = scope_find(parser, name);
    if (!symbol && token_names_its_function(&parser->tokens[range.last]))
        return literal_function_name(parser, range);
    if (!symbol && !token_is(parser, range.last + 1, "("))
        return undeclared(parser, range);
    if (!symbol)
        symbol = declare_implicit_function(parser, range.last);

    if (symbol->kind == SYMBOL_ENUMERATOR)
        return expr_integer(parser, symbol->value, symbol->type, range);
    struct expr *expr = expr_new(parser, EXPR_NAME, symbol->type, range);
    expr->symbol = symbol;
    return expr;
}

struct expr *expr_member(struct parser *parser, struct expr *base, struct token_range range)
{
    const char *name = parser->tokens[range.last].text;
    const struct type *record = base->type;
    if (base->kind == EXPR_ERROR)
        return expr_error(parser, range);
    if (!type_is_record(record))
        return expr_refuse(parser, range.last, range, "'%s' has no members%s",
                           type_name(parser, record),
                           record->kind == TYPE_POINTER ? "; did you mean '->'?" : "");
    if (!type_is_complete(record))
        return expr_refuse(parser, range.last, range,
                           "'%s' is not defined here, so it has no members",
                           type_name(parser, record));
    if (find_member(record->tag, name) < 0) {
        report_no_member(parser, record, range.last);
        return expr_error(parser, range);
    }

    const struct member *member = record->tag->members.items[find_member(record->tag, name)];
    unsigned inherited = record->qualifiers & (QUALIFIER_CONST | QUALIFIER_VOLATILE);
    struct expr *expr = expr_new(parser, EXPR_MEMBER,
                                 type_qualified(parser->arena, member->type, inherited), range);
    expr->member.base = base;
    expr->member.member = member;
    expr = with_child(parser, expr, base);
    return member->name ? expr : expr_member(parser, expr, range);
}

struct expr *expr_arrow(struct parser *parser, struct expr *pointer, struct token_range range)
{
    if (type_is_record(pointer->type))
        return expr_refuse(parser, range.last - 1, range,
                           "'%s' is not a pointer; did you mean '.'?",
                           type_name(parser, pointer->type));
    return expr_member(parser, expr_deref(parser, pointer, pointer->tokens), range);
}

struct expr *expr_index(struct parser *parser, struct expr *base, struct expr *index,
                        struct token_range range)
{
    if (base->kind == EXPR_ERROR || index->kind == EXPR_ERROR)
        return expr_error(parser, range);
    if (type_is_integer(base->type) && !type_is_arithmetic(index->type))
        return expr_index(parser, index, base, range);
    base = decay_in_place(parser, base);
    const struct type *type = base->type;
    if (type->kind != TYPE_POINTER && type->kind != TYPE_VECTOR)
        return expr_refuse(parser, base->tokens.first, range,
                           "only an array or a pointer takes a subscript, and this is '%s'",
                           type_name(parser, type));
    if (!type_is_integer(index->type))
        return expr_refuse(parser, index->tokens.first, range,
                           "a subscript must be an integer, not '%s'",
                           type_name(parser, index->type));
    if (!type_is_complete(type->base) && type->base->kind != TYPE_VOID)
        return expr_refuse(parser, base->tokens.first, range, "the size of '%s' is not known here",
                           type_name(parser, type->base));
    struct expr *expr = expr_new(parser, EXPR_INDEX, type->base, range);
    expr->index.base = base;
    expr->index.index = promote(parser, index);
    return with_child(parser, with_child(parser, expr, base), expr->index.index);
}

struct expr *expr_address(struct parser *parser, struct expr *operand, struct token_range range)
{
    if (operand->kind == EXPR_ERROR)
        return expr_error(parser, range);
    if (!expr_is_lvalue(operand) && operand->type->kind != TYPE_FUNCTION)
        return expr_refuse(parser, range.first, range,
                           "this value is not stored, so it has no address");
    if (operand->kind == EXPR_MEMBER && operand->member.member->is_bit_field)
        return expr_refuse(parser, range.first, range, "a bit-field has no address");
    mark_address_taken(operand);
    struct expr *expr =
        expr_new(parser, EXPR_ADDRESS, type_pointer(parser->arena, operand->type), range);
    expr->operand = operand;
    return with_child(parser, expr, operand);
}

struct expr *expr_deref(struct parser *parser, struct expr *operand, struct token_range range)
{
    operand = decay(parser, operand);
    if (operand->kind == EXPR_ERROR)
        return expr_error(parser, range);
    if (operand->type->kind != TYPE_POINTER)
        return expr_refuse(parser, range.first, range, "'%s' is not a pointer",
                           type_name(parser, operand->type));
    struct expr *expr = expr_new(parser, EXPR_DEREF, operand->type->base, range);
    expr->operand = operand;
    return with_child(parser, expr, operand);
}

static struct expr *convert_argument(struct parser *parser, const struct type *function,
                                     int position, struct expr *argument)
{
    if (argument->type->kind == TYPE_VOID)
        return expr_refuse(parser, argument->tokens.first, argument->tokens,
                           "an argument cannot be void");
    if (position >= function->parameters.count)
        return promote_argument(parser, argument);
    const struct type *parameter = function->parameters.items[position];
    /* The socket functions take transparent unions. */
    if (parameter->kind == TYPE_UNION && !type_is_record(argument->type))
        return convert(parser, argument, parameter);
    return convert_as_if_assigned(parser, argument, parameter);
}

struct expr *expr_call(struct parser *parser, struct expr *callee, expr_list arguments,
                       struct token_range range)
{
    callee = decay_in_place(parser, callee);
    if (callee->kind == EXPR_ERROR)
        return expr_error(parser, range);
    const struct type *function = callee->type->base;
    if (callee->type->kind != TYPE_POINTER || function->kind != TYPE_FUNCTION)
        return expr_refuse(parser, range.first, range, "'%s' is not a function",
                           expr_text(parser->unit, callee));
    int wanted = function->parameters.count;
    if (function->has_prototype &&
        (arguments.count < wanted || (arguments.count > wanted && !function->is_variadic)))
        return expr_refuse(parser, range.first, range, "'%s' takes %s%d argument%s, not %d",
                           expr_text(parser->unit, callee),
                           function->is_variadic ? "at least " : "", wanted, wanted == 1 ? "" : "s",
                           arguments.count);

    struct expr *call = expr_new(parser, EXPR_CALL, function->base, range);
    call->call.callee = callee;
    call->call.arguments = arguments;
    for (int i = 0; i < arguments.count; i++) {
        arguments.items[i] = convert_argument(parser, function, i, arguments.items[i]);
        call = with_child(parser, call, arguments.items[i]);
    }
    return with_child(parser, call, callee);
}

static bool is_castable(const struct type *to, const struct type *from)
{
    if (to->kind == TYPE_VOID || to->kind == TYPE_UNION || type_same_unqualified(to, from))
        return true;
    if (to->kind == TYPE_POINTER || from->kind == TYPE_POINTER)
        return to->kind == from->kind || type_is_integer(to) || type_is_integer(from);
    return (type_is_arithmetic(to) || to->kind == TYPE_VECTOR) &&
           (type_is_arithmetic(from) || from->kind == TYPE_VECTOR);
}

struct expr *expr_cast(struct parser *parser, const struct type *type, struct expr *operand,
                       struct token_range range)
{
    operand = decay(parser, operand);
    if (operand->kind == EXPR_ERROR || type->kind == TYPE_ERROR)
        return expr_error(parser, range);
    if (!is_castable(type, operand->type))
        return expr_refuse(parser, range.first, range, "cannot cast '%s' to '%s'",
                           type_name(parser, operand->type), type_name(parser, type));
    struct expr *cast = expr_new(parser, EXPR_CAST, type_unqualified(parser->arena, type), range);
    cast->cast.operand = operand;
    return with_child(parser, cast, operand);
}

struct expr *expr_compound_literal(struct parser *parser, const struct type *type,
                                   const struct written_init *init, struct token_range range)
{
    struct initializer *initializer = flatten_initializer(parser, &type, init);
    struct expr *expr = expr_new(parser, EXPR_COMPOUND_LITERAL, type, range);
    expr->literal.initializer = initializer;

    VEC_EACH (item, initializer->items)
        expr = with_child(parser, expr, item->value);
    return expr;
}

struct expr *expr_statement(struct parser *parser, struct stmt *block, struct token_range range)
{
    if (!parser->function || parser->before_body)
        return expr_refuse(parser, range.first, range,
                           "'({ })' can only be used inside a function");
    /* As in gcc, empty statements after the last expression do not take its value away. */
    while (block->block.count && VEC_LAST(block->block)->kind == STMT_EMPTY)
        block->block.count--;
    const struct stmt *last = block->block.count ? VEC_LAST(block->block) : block;
    while (last->kind == STMT_LABEL)
        last = last->label.body;
    struct expr *expr = expr_new(
        parser, EXPR_STATEMENT,
        last->kind == STMT_EXPR ? value_type(parser, last->expr) : type_basic(TYPE_VOID), range);
    expr->block = block;
    return expr;
}

struct expr *expr_sizeof(struct parser *parser, const struct type *type, struct expr *operand,
                         struct token_range range)
{
    if (type->kind == TYPE_ERROR)
        return expr_error(parser, range);
    if (type_has_variable_size(type)) {
        struct expr *expr = expr_new(parser, EXPR_SIZEOF, type_basic(TYPE_ULONG), range);
        expr->size_of.type = type;
        expr->size_of.operand = operand;
        return operand ? with_child(parser, expr, operand) : expr;
    }
    if (type_size(type) < 0)
        return expr_refuse(parser, range.first, range, "the size of '%s' is not known here",
                           type_name(parser, type));
    return expr_integer(parser, type_size(type), type_basic(TYPE_ULONG), range);
}

struct expr *expr_alignof(struct parser *parser, const struct type *type,
                          const struct expr *operand, struct token_range range)
{
    int align = type_align(type);
    if (operand && operand->kind == EXPR_NAME && operand->symbol->align)
        align = operand->symbol->align;
    if (operand && operand->kind == EXPR_MEMBER)
        align = operand->member.member->align;
    return expr_integer(parser, align, type_basic(TYPE_ULONG), range);
}

struct selection *selection_begin(struct parser *parser, const struct expr *control)
{
    struct selection *selection = NEW(parser->arena, struct selection);
    selection->type = value_type(parser, control);
    return selection;
}

void selection_add(struct selection *selection, const struct type *type, struct expr *expr)
{
    if (!type)
        selection->fallback = expr;
    else if (type_compatible(selection->type, type))
        selection->match = expr;
}

struct expr *selection_end(struct parser *parser, const struct selection *selection,
                           struct token_range range)
{
    if (selection->type->kind == TYPE_ERROR)
        return expr_error(parser, range);
    if (!selection->match && !selection->fallback)
        return expr_refuse(parser, range.first, range, "_Generic has no choice for '%s'",
                           type_name(parser, selection->type));
    return expr_widen(selection->match ? selection->match : selection->fallback, range);
}
