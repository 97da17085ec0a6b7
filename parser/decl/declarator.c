#include "parser/decl/declarator.h"

#include "parser/constant.h"
#include "parser/expr/convert.h"
#include "parser/expr/expr.h"

enum { DEEPEST_TYPE = 256 }; /* Functions of types recurse over their bases. */

struct declarator *declarator_new(struct parser *parser, int token, bool is_name)
{
    struct declarator *declarator = NEW(parser->arena, struct declarator);
    declarator->name = is_name ? parser->tokens[token].text : NULL;
    declarator->token = token;
    return declarator;
}

struct declarator *declarator_derive(struct declarator *declarator, struct derivation *derivation)
{
    derivation->next = declarator->outermost;
    declarator->outermost = derivation;
    if (!declarator->innermost)
        declarator->innermost = derivation;
    return declarator;
}

static struct derivation *derivation_new(struct parser *parser, struct derivation contents)
{
    return arena_copy(parser->arena, &contents, sizeof contents);
}

struct derivation *derive_pointer(struct parser *parser, unsigned qualifiers)
{
    return derivation_new(parser,
                          (struct derivation){.kind = TYPE_POINTER, .qualifiers = qualifiers});
}

struct derivation *derive_array(struct parser *parser, unsigned qualifiers, struct expr *length)
{
    return derivation_new(
        parser,
        (struct derivation){.kind = TYPE_ARRAY, .qualifiers = qualifiers, .length = length});
}

struct derivation *derive_unspecified_array(struct parser *parser, unsigned qualifiers,
                                            struct token_range star)
{
    struct derivation *array = derive_array(parser, qualifiers, expr_int(parser, 1, star));
    array->length_is_unknown = true;
    return array;
}

struct derivation *derive_function(struct parser *parser, bool has_prototype)
{
    scope_open(parser);
    return derivation_new(parser, (struct derivation){.kind = TYPE_FUNCTION,
                                                      .scope = parser->scope,
                                                      .has_prototype = has_prototype});
}

void add_parameter(struct parser *parser, struct derivation *function, struct symbol *parameter)
{
    if (parameter->type->kind != TYPE_VOID)
        VEC_PUSH(parser->arena, function->parameters, parameter);
    else if (function->parameters.count || parameter->name[0])
        error_at(parser, parameter->token, "a parameter cannot be void");
}

void add_parameter_name(struct parser *parser, struct derivation *function, int token)
{
    struct specifiers *implicit_int = specifiers_none(parser);
    add_parameter(parser, function,
                  declare_parameter(parser, implicit_int, declarator_new(parser, token, true),
                                    (struct token_range){token, token}));
}

/* C11 6.7.6.3p7 and p8. */
void set_parameter_type(struct parser *parser, struct symbol *parameter, const struct type *written,
                        const struct declarator *declarator)
{
    parameter->type = written;
    if (written->kind == TYPE_FUNCTION)
        parameter->type = type_pointer(parser->arena, written);
    if (written->kind == TYPE_ARRAY)
        parameter->type =
            type_qualified(parser->arena, type_pointer(parser->arena, written->base),
                           declarator->innermost ? declarator->innermost->qualifiers : 0);
}

struct symbol *declare_parameter(struct parser *parser, const struct specifiers *specifiers,
                                 const struct declarator *declarator, struct token_range range)
{
    struct symbol *parameter = symbol_new(parser, SYMBOL_VARIABLE, declarator->token, NULL);
    set_parameter_type(parser, parameter,
                       declarator_type_name(parser, specifiers, declarator, range), declarator);
    parameter->is_parameter = parameter->is_defined = true;
    parameter->is_register = (specifiers->modifiers & MODIFIER_REGISTER) != 0;
    if (declarator->name)
        scope_add(parser, parameter);
    else
        parameter->name = "";
    return parameter;
}

static const struct type *invalid(struct parser *parser, int token, const char *message,
                                  const struct type *base)
{
    error_at(parser, token, "%s '%s'", message, type_name(parser, base));
    return type_basic(TYPE_ERROR);
}

static const struct type *array_of(struct parser *parser, const struct type *element,
                                   const struct derivation *array, int token)
{
    if (element->kind == TYPE_FUNCTION || !type_is_complete(element))
        return invalid(parser, token, "an array cannot hold the incomplete type", element);
    if (!array->length)
        return type_array(parser->arena, element, -1);
    if (array->length->kind == EXPR_ERROR)
        return type_basic(TYPE_ERROR);
    if (!type_is_integer(array->length->type))
        return invalid(parser, array->length->tokens.first,
                       "an array's length must be an integer, not", array->length->type);
    int64_t length;
    if (array->length_is_unknown || !const_int(array->length, &length)) {
        struct type *variable = NEW(parser->arena, struct type);
        *variable =
            (struct type){.kind = TYPE_ARRAY,
                          .base = element,
                          .length = -1,
                          .length_expr = convert(parser, array->length, type_basic(TYPE_ULONG))};
        return variable;
    }
    if (length < 0 || (type_size(element) > 0 && length > LARGEST_OBJECT / type_size(element))) {
        diag_error(parser->diag, array->length->loc, "the array's length is %s",
                   length < 0 && type_is_signed(array->length->type) ? "negative" : "too large");
        return type_basic(TYPE_ERROR);
    }
    return type_array(parser->arena, element, length);
}

static const struct type *function_returning(struct parser *parser, const struct type *result,
                                             const struct derivation *derivation, int token)
{
    if (result->kind == TYPE_ARRAY || result->kind == TYPE_FUNCTION)
        return invalid(parser, token, "a function cannot return", result);
    struct type *function = NEW(parser->arena, struct type);
    *function = (struct type){.kind = TYPE_FUNCTION,
                              .base = type_unqualified(parser->arena, result),
                              .has_prototype = derivation->has_prototype,
                              .is_variadic = derivation->is_variadic};
    if (derivation->has_prototype) {
        VEC_EACH (parameter, derivation->parameters)
            VEC_PUSH(parser->arena, function->parameters,
                     type_unqualified(parser->arena, (*parameter)->type));
    }
    return function;
}

static bool is_too_deep(const struct type *type)
{
    int depth = 0;
    for (; type; type = type->base)
        depth++;
    return depth > DEEPEST_TYPE;
}

const struct type *declarator_type(struct parser *parser, const struct specifiers *specifiers,
                                   const struct declarator *declarator, struct token_range range,
                                   struct attributes *attributes)
{
    int token = declarator->token;
    *attributes = specifiers->attributes;
    attributes_take(parser, range, attributes);
    const struct type *type = attributes_apply(parser, attributes, specifiers->type, token);
    for (const struct derivation *step = declarator->outermost; step; step = step->next) {
        if (is_too_deep(type)) {
            error_at(parser, token, "this type is nested too deeply");
            return type_basic(TYPE_ERROR);
        }
        if (type->kind == TYPE_ERROR)
            break;
        if (step->kind == TYPE_POINTER)
            type =
                type_qualified(parser->arena, type_pointer(parser->arena, type), step->qualifiers);
        else if (step->kind == TYPE_ARRAY)
            type = array_of(parser, type, step, token);
        else
            type = function_returning(parser, type, step, token);
    }
    return type;
}

const struct type *declarator_type_name(struct parser *parser, const struct specifiers *specifiers,
                                        const struct declarator *declarator,
                                        struct token_range range)
{
    struct attributes attributes;
    return declarator_type(parser, specifiers, declarator, range, &attributes);
}
