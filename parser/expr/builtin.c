#include "parser/expr/builtin.h"

#include "parser/constant.h"
#include "parser/expr/convert.h"
#include "parser/expr/expr.h"
#include "parser/expr/signature.h"
#include "support/text.h"

#include <string.h>

static const struct type unsigned_plain_char = {.kind = TYPE_CHAR, .is_unsigned_char = true};

void builtin_types_init(struct parser *parser)
{
    parser->char_type =
        parser->dialect.char_is_unsigned ? &unsigned_plain_char : type_basic(TYPE_CHAR);

    struct tag *tag = NEW(parser->arena, struct tag);
    *tag = (struct tag){.name = "__va_list_tag",
                        .is_defined = true,
                        .is_complete = true,
                        .size = parser->dialect.is_aarch64 ? 32 : 24,
                        .align = 8};
    struct type *state = NEW(parser->arena, struct type);
    *state = (struct type){.kind = TYPE_STRUCT, .tag = tag};
    parser->va_list_type = parser->dialect.is_aarch64 ? state : type_array(parser->arena, state, 1);
}

const struct type *builtin_type(struct parser *parser, const char *name)
{
    struct type *function = NEW(parser->arena, struct type);
    *function = (struct type){.kind = TYPE_FUNCTION, .base = type_basic(TYPE_INT)};
    struct signature signature = signature_of(parser, name);
    if (!signature.letters || signature_is_generic(signature))
        return function;
    function->has_prototype = true;
    function->base = signature_type(parser, signature, signature.letters[0]);
    for (const char *letter = signature.letters + 1; *letter; letter++) {
        if (*letter == '.')
            function->is_variadic = true;
        else
            VEC_PUSH(parser->arena, function->parameters,
                     signature_type(parser, signature, *letter));
    }
    return function;
}

void builtin_describe(struct symbol *function)
{
    static const char *const prefixes[] = {"__builtin_", "__atomic_", "__sync_"};
    const char *name = function->name;
    for (int i = 0; i < COUNT_OF(prefixes) && !function->is_builtin; i++) {
        function->is_builtin = starts_with(name, prefixes[i]);
        name += function->is_builtin ? strlen(prefixes[i]) : 0;
    }
    function->is_noreturn |=
        function->type->has_prototype && is_one_of(name, "unreachable trap abort exit _exit _Exit");
}

static struct expr *misused(struct parser *parser, struct token_range range)
{
    return expr_refuse(parser, range.first, range, "these are not valid arguments for '%s'",
                       parser->tokens[range.first].text);
}

static const struct type *generic_result(struct parser *parser, struct signature signature,
                                         expr_list arguments)
{
    if (!strchr("=*c", signature.letters[0]))
        return signature_type(parser, signature, signature.letters[0]);
    const struct type *first = value_type(parser, arguments.items[0]);
    if (signature.letters[0] == '*')
        return first->kind == TYPE_POINTER ? type_unqualified(parser->arena, first->base) : NULL;
    if (signature.letters[0] == 'c')
        return type_is_floating(first) ? type_complex(parser->arena, first) : NULL;
    return first;
}

static struct expr *generic_call(struct parser *parser, struct signature signature,
                                 struct expr *callee, expr_list arguments, struct token_range range)
{
    if (arguments.count < signature.letters[1] - '0')
        return misused(parser, range);
    const struct type *result = generic_result(parser, signature, arguments);
    if (!result)
        return misused(parser, range);
    struct expr *call = expr_new(parser, EXPR_CALL, result, range);
    call->call.callee = decay_in_place(parser, callee);
    call->call.arguments = arguments;
    VEC_EACH (argument, arguments) {
        *argument = decay(parser, *argument);
        call = with_child(parser, call, *argument);
    }
    return call;
}

static struct expr *choose_expr(struct parser *parser, expr_list arguments,
                                struct token_range range)
{
    bool first;
    if (arguments.count != 3 || !const_truth(arguments.items[0], &first))
        return misused(parser, range);
    return expr_widen(arguments.items[first ? 1 : 2], range);
}

/* gcc's optimiser may know more, but a program must be right with either answer. */
static struct expr *constant_p(struct parser *parser, expr_list arguments, struct token_range range)
{
    bool truth;
    if (arguments.count != 1)
        return misused(parser, range);
    const struct expr *argument = arguments.items[0];
    return expr_int(parser, argument->kind == EXPR_STRING || const_truth(argument, &truth), range);
}

static struct expr *classify_type(struct parser *parser, expr_list arguments,
                                  struct token_range range)
{
    /* The values of gcc's type classes. */
    enum { INTEGER = 1, POINTER = 5, REAL = 8, COMPLEX = 9, STRUCT = 12, UNION = 13, OTHER = -1 };
    if (arguments.count != 1)
        return misused(parser, range);
    const struct type *type = value_type(parser, arguments.items[0]);
    return expr_int(parser,
                    type_is_integer(type)        ? INTEGER
                    : type_is_floating(type)     ? REAL
                    : type->kind == TYPE_POINTER ? POINTER
                    : type->kind == TYPE_COMPLEX ? COMPLEX
                    : type->kind == TYPE_STRUCT  ? STRUCT
                    : type->kind == TYPE_UNION   ? UNION
                                                 : OTHER,
                    range);
}

static const struct type *real_part(const struct type *type)
{
    return type->kind == TYPE_COMPLEX ? type->base : type;
}

/* The arguments of __builtin_tgmath: one function for each type, then what to call it with. */
struct overloads {
    struct expr **functions;
    int count;
    expr_list arguments;
};

static const struct type *parameter_of(const struct overloads *overloads, int function,
                                       int position)
{
    return overloads->functions[function]->type->parameters.items[position];
}

static bool split_overloads(expr_list all, struct overloads *overloads)
{
    int arity = all.count ? all.items[0]->type->parameters.count : 0;
    int count = all.count - arity;
    if (arity == 0 || count < 2)
        return false;
    for (int i = 0; i < count; i++)
        if (all.items[i]->type->parameters.count != arity)
            return false;
    *overloads = (struct overloads){all.items, count, {all.items + count, arity, arity}};
    return true;
}

static bool is_generic_position(const struct overloads *overloads, int position)
{
    for (int i = 1; i < overloads->count; i++)
        if (!type_same_unqualified(parameter_of(overloads, 0, position),
                                   parameter_of(overloads, i, position)))
            return true;
    return false;
}

/* The first function that takes exactly this type, or else the first that can hold it. */
static struct expr *best_overload(const struct overloads *overloads, int position,
                                  const struct type *wanted)
{
    struct expr *wider = NULL;
    for (int i = 0; i < overloads->count; i++) {
        const struct type *taken = parameter_of(overloads, i, position);
        if (wanted->kind == TYPE_COMPLEX && taken->kind != TYPE_COMPLEX)
            continue;
        if (type_same_unqualified(real_part(taken), real_part(wanted)))
            return overloads->functions[i];
        if (!wider && real_part(taken)->kind >= real_part(wanted)->kind)
            wider = overloads->functions[i];
    }
    return wider;
}

/* C11 7.25p3: the arguments for the parameters that vary decide, and an integer is a double. */
static struct expr *tgmath(struct parser *parser, expr_list arguments, struct token_range range)
{
    struct overloads overloads;
    if (!split_overloads(arguments, &overloads))
        return misused(parser, range);
    const struct type *wanted = NULL;
    int position = 0;
    for (int i = 0; i < overloads.arguments.count; i++) {
        const struct type *type = value_type(parser, overloads.arguments.items[i]);
        if (!type_is_arithmetic(type) || !is_generic_position(&overloads, i))
            continue;
        if (type_is_integer(real_part(type)))
            type = common_type(parser, type, type_basic(TYPE_DOUBLE));
        position = wanted ? position : i;
        wanted = wanted ? common_type(parser, wanted, type) : type;
    }
    struct expr *function = wanted ? best_overload(&overloads, position, wanted) : NULL;
    return function ? expr_call(parser, function, overloads.arguments, range)
                    : misused(parser, range);
}

struct expr *builtin_or_call(struct parser *parser, struct expr *callee, expr_list arguments,
                             struct token_range range)
{
    static const struct {
        const char *name;
        struct expr *(*resolve)(struct parser *, expr_list, struct token_range);
    } resolved[] = {
        {"__builtin_choose_expr", choose_expr},
        {"__builtin_constant_p", constant_p},
        {"__builtin_classify_type", classify_type},
        {"__builtin_tgmath", tgmath},
    };
    if (callee->kind != EXPR_NAME || !callee->symbol->is_builtin)
        return expr_call(parser, callee, arguments, range);
    VEC_EACH (argument, arguments)
        if ((*argument)->kind == EXPR_ERROR)
            return expr_error(parser, range);
    for (int i = 0; i < COUNT_OF(resolved); i++)
        if (strcmp(callee->symbol->name, resolved[i].name) == 0)
            return resolved[i].resolve(parser, arguments, range);
    struct signature signature = signature_of(parser, callee->symbol->name);
    return signature_is_generic(signature)
               ? generic_call(parser, signature, callee, arguments, range)
               : expr_call(parser, callee, arguments, range);
}

struct expr *builtin_va_arg(struct parser *parser, struct expr *list, const struct type *type,
                            struct token_range range)
{
    struct expr *expr = expr_new(parser, EXPR_VA_ARG, type_unqualified(parser->arena, type), range);
    expr->operand = list = decay(parser, list);
    return with_child(parser, expr, list);
}

struct expr *builtin_object_at_zero(struct parser *parser, const struct type *type,
                                    struct token_range range)
{
    return expr_deref(
        parser,
        expr_cast(parser, type_pointer(parser->arena, type), expr_int(parser, 0, range), range),
        range);
}

struct expr *builtin_offsetof(struct parser *parser, struct expr *member, struct token_range range)
{
    struct expr *offset =
        expr_cast(parser, type_basic(TYPE_ULONG), expr_address(parser, member, range), range);
    int64_t value;
    return const_int(offset, &value) ? expr_integer(parser, value, offset->type, range) : offset;
}
