#include "parser/decl/declaration.h"

#include "parser/constant.h"
#include "parser/decl/initializer.h"
#include "parser/expr/builtin.h"
#include "parser/expr/convert.h"
#include "parser/stmt/link.h"
#include "parser/stmt/stmt.h"
#include "parser/syntax/error.h"
#include "parser/syntax/lookahead.h"

/* All that one declarator says about its symbol. */
struct declared {
    int token;
    const struct type *type;
    unsigned modifiers;
    struct attributes attributes;
};

static struct declared read_declared(struct parser *parser, const struct specifiers *specifiers,
                                     const struct declarator *declarator, struct token_range range)
{
    struct declared declared = {.token = declarator->token, .modifiers = specifiers->modifiers};
    declared.type = declarator_type(parser, specifiers, declarator, range, &declared.attributes);
    return declared;
}

static struct symbol *declare_typedef(struct parser *parser, const struct declared *declared)
{
    struct type *named = arena_copy(parser->arena, declared->type, sizeof *named);
    struct symbol *symbol = symbol_new(parser, SYMBOL_TYPEDEF, declared->token, named);
    named->alias = symbol;
    if (declared->attributes.align)
        named->align_override = declared->attributes.align;
    return symbol;
}

static struct symbol *declare_local(struct parser *parser, const struct declared *declared)
{
    struct symbol *symbol = symbol_new(parser, SYMBOL_VARIABLE, declared->token, declared->type);
    symbol->storage = declared->modifiers & MODIFIER_STATIC ? STORAGE_STATIC : STORAGE_AUTOMATIC;
    symbol->is_register = (declared->modifiers & MODIFIER_REGISTER) != 0;
    symbol->is_defined = true;
    return symbol;
}

/* Of two compatible types, the one that says more (C11 6.2.7p3, at the outermost level). */
static const struct type *composite(const struct type *earlier, const struct type *later)
{
    if (earlier->kind == TYPE_FUNCTION && later->kind == TYPE_FUNCTION)
        return earlier->has_prototype && !later->has_prototype ? earlier : later;
    return type_is_complete(later) || earlier->kind != later->kind ? later : earlier;
}

/* gcc lets a function that was called undeclared turn out to return void. */
static bool conflicts(const struct symbol *symbol, const struct type *type)
{
    const struct type *earlier = symbol->type;
    if (earlier->kind == TYPE_ERROR || type->kind == TYPE_ERROR || symbol->is_builtin)
        return false;
    if (earlier->kind == TYPE_FUNCTION && type->kind == TYPE_FUNCTION &&
        (symbol->in_system_header || (!earlier->has_prototype && type->base->kind == TYPE_VOID)))
        return false;
    return !type_compatible(earlier, type);
}

static struct symbol *new_linked(struct parser *parser, const struct declared *declared)
{
    bool is_function = declared->type->kind == TYPE_FUNCTION;
    struct symbol *symbol = symbol_new(parser, is_function ? SYMBOL_FUNCTION : SYMBOL_VARIABLE,
                                       declared->token, declared->type);
    symbol->owner = NULL;
    symbol->storage = STORAGE_STATIC;
    symbol->linkage = LINKAGE_EXTERNAL;
    symbol->is_inline_only = is_function;
    table_put(parser->arena, &parser->linked, symbol->name, symbol);
    if (!is_function)
        VEC_PUSH(parser->arena, parser->unit->globals, symbol);
    return symbol;
}

static struct symbol *declare_linked(struct parser *parser, const struct declared *declared)
{
    const struct token *name = &parser->tokens[declared->token];
    struct symbol *symbol = table_get(&parser->linked, name->text);
    if (symbol && conflicts(symbol, declared->type)) {
        error_at(parser, declared->token, "'%s' is declared as '%s' here, but as '%s' earlier",
                 name->text, type_name(parser, declared->type), type_name(parser, symbol->type));
        diag_note(parser->diag, symbol->loc, "it was first seen here");
        symbol->type = type_basic(TYPE_ERROR);
    }
    if (!symbol || symbol->type->kind != declared->type->kind)
        symbol = new_linked(parser, declared);
    symbol->type = composite(symbol->type, declared->type);
    symbol->in_system_header |= name->in_system_header;
    if (declared->modifiers & (MODIFIER_STATIC | MODIFIER_CONSTEXPR))
        symbol->linkage = LINKAGE_INTERNAL;
    return symbol;
}

/* By C99's rules a body is only for inlining if every file-scope declaration is `inline` without
 * `extern`. By GNU's older rules it is so if the definition is `extern inline`. */
static void note_inline(const struct parser *parser, struct symbol *function,
                        const struct declared *declared)
{
    bool is_inline = declared->modifiers & MODIFIER_INLINE;
    bool is_extern = declared->modifiers & MODIFIER_EXTERN;
    function->is_inline |= is_inline;
    if (parser->dialect.is_c90 || (declared->attributes.flags & ATTRIBUTE_GNU_INLINE))
        function->is_inline_only = is_inline && is_extern;
    else if (at_file_scope(parser) || !function->is_inline)
        function->is_inline_only &= is_inline && !is_extern;
    function->is_inline_only &= function->linkage == LINKAGE_EXTERNAL;
}

static void note_properties(struct symbol *symbol, const struct declared *declared)
{
    const struct attributes *attributes = &declared->attributes;
    if (declared->modifiers & MODIFIER_THREAD)
        symbol->storage = STORAGE_THREAD;
    if (attributes->align > symbol->align)
        symbol->align = attributes->align;
    if (attributes->cleanup) {
        symbol->cleanup = attributes->cleanup;
        symbol->is_address_taken = true;
    }
    symbol->is_noreturn |=
        (declared->modifiers & MODIFIER_NORETURN) || (attributes->flags & ATTRIBUTE_NORETURN);
    symbol->is_constructor |= (attributes->flags & ATTRIBUTE_CONSTRUCTOR) != 0;
    symbol->is_destructor |= (attributes->flags & ATTRIBUTE_DESTRUCTOR) != 0;
    symbol->is_weak |= (attributes->flags & ATTRIBUTE_WEAK) != 0;
    symbol->is_alias |= (attributes->flags & ATTRIBUTE_ALIAS) != 0;
}

static void place_at(const struct parser *parser, struct symbol *symbol, int token)
{
    symbol->token = token;
    symbol->loc = token_loc(parser, token);
}

static struct symbol *declare_symbol(struct parser *parser, const struct declared *declared)
{
    struct symbol *symbol;
    if (declared->modifiers & MODIFIER_TYPEDEF)
        symbol = declare_typedef(parser, declared);
    else if (at_file_scope(parser) || declared->type->kind == TYPE_FUNCTION ||
             (declared->modifiers & MODIFIER_EXTERN))
        symbol = declare_linked(parser, declared);
    else
        symbol = declare_local(parser, declared);
    if (symbol->kind == SYMBOL_FUNCTION)
        note_inline(parser, symbol, declared);
    note_properties(symbol, declared);
    scope_add(parser, symbol);
    return symbol;
}

/* Between an old-style head and its body, declarations give the parameters their types. */
static struct symbol *old_style_parameter(struct parser *parser,
                                          const struct declarator *declarator,
                                          const struct declared *declared)
{
    struct symbol *parameter = table_get(&parser->scope->names, declarator->name);
    if (!parameter || !parameter->is_parameter) {
        error_at(parser, declared->token,
                 "'%s' is not a parameter of '%s'; is a ';' missing above?", declarator->name,
                 parser->function->name);
        return declare_local(parser, declared);
    }
    set_parameter_type(parser, parameter, declared->type, declarator);
    parameter->is_register = (declared->modifiers & MODIFIER_REGISTER) != 0;
    return parameter;
}

struct declaration *declaration_new(struct parser *parser, const struct specifiers *specifiers)
{
    struct declaration *declaration = NEW(parser->arena, struct declaration);
    declaration->specifiers = specifiers;
    declaration->stmt = stmt_new(parser, STMT_DECLARATION, (struct token_range){0});
    return declaration;
}

struct declaration *declare(struct parser *parser, struct declaration *declaration,
                            const struct declarator *declarator, const char *link_name,
                            struct token_range range)
{
    struct declared declared = read_declared(parser, declaration->specifiers, declarator, range);
    struct symbol *symbol = parser->before_body ? old_style_parameter(parser, declarator, &declared)
                                                : declare_symbol(parser, &declared);
    if (link_name)
        symbol->link_name = link_name;
    if (symbol->owner && !symbol->is_parameter)
        symbol->declaration = declaration->stmt;

    bool is_initialized = token_is(parser, token_after(parser, range.last), "=");
    if (symbol->kind == SYMBOL_VARIABLE && at_file_scope(parser) &&
        (is_initialized || !(symbol->is_defined || (declared.modifiers & MODIFIER_EXTERN)))) {
        symbol->is_defined = true;
        place_at(parser, symbol, declared.token);
    }
    if (symbol->kind == SYMBOL_VARIABLE && symbol->storage != STORAGE_AUTOMATIC &&
        type_has_variable_size(symbol->type)) {
        error_at(parser, declared.token,
                 "'%s' is not a local variable, so its size must be constant", symbol->name);
        symbol->type = type_basic(TYPE_ERROR);
    }
    VEC_PUSH(parser->arena, declaration->stmt->declared, symbol);
    return declaration;
}

static void initialize(struct parser *parser, struct symbol *symbol,
                       const struct specifiers *specifiers, struct written_init *init)
{
    if (symbol->kind != SYMBOL_VARIABLE || symbol->is_parameter) {
        error_at(parser, init->tokens.first, "'%s' cannot have an initialiser", symbol->name);
        return;
    }
    if (symbol->initializer)
        error_at(parser, init->tokens.first, "'%s' is already initialised", symbol->name);
    if (specifiers->takes_initializers_type && init->value)
        symbol->type =
            type_qualified(parser->arena, value_type(parser, init->value), specifiers->qualifiers);
    struct initializer *initializer = flatten_initializer(parser, &symbol->type, init);
    /* Asked before the symbol has its value, so that none is defined by itself. */
    long double constant;
    symbol->is_constexpr = (specifiers->modifiers & MODIFIER_CONSTEXPR) && initializer &&
                           initializer->items.count == 1 &&
                           const_float(initializer->items.items[0].value, &constant);
    symbol->initializer = initializer;
}

void declaration_initialize(struct parser *parser, struct declaration *declaration,
                            struct written_init *init)
{
    struct symbol *symbol = VEC_LAST(declaration->stmt->declared);
    if (init)
        initialize(parser, symbol, declaration->specifiers, init);
    if (symbol->kind == SYMBOL_VARIABLE && symbol->owner && !type_is_complete(symbol->type)) {
        error_at(parser, symbol->token, "the size of '%s' is not known: its type is '%s'",
                 symbol->name, type_name(parser, symbol->type));
        symbol->type = type_basic(TYPE_ERROR);
    }
}

struct stmt *declaration_end(struct parser *parser, struct declaration *declaration,
                             struct token_range range)
{
    declaration->stmt->tokens = range;
    declaration->stmt->loc = token_loc(parser, range.first);
    return declaration->stmt;
}

struct symbol *declare_implicit_function(struct parser *parser, int token)
{
    const char *name = parser->tokens[token].text;
    struct symbol *symbol = table_get(&parser->linked, name);
    if (symbol)
        return symbol;
    symbol =
        new_linked(parser, &(struct declared){.token = token, .type = builtin_type(parser, name)});
    symbol->is_inline_only = false;
    symbol->is_called_undeclared = true;
    builtin_describe(symbol);
    /* The C compiler takes it for the library's, as if its header had been included. */
    symbol->in_system_header |= symbol->type->has_prototype && !symbol->is_builtin;
    return symbol;
}

/* An assertion that we cannot evaluate is left to the host's compiler. */
void check_static_assertion(struct parser *parser, const struct expr *condition,
                            struct token_range message)
{
    bool holds;
    if (const_truth(condition, &holds) && !holds)
        error_at(parser, condition->tokens.first, "static assertion failed: %s",
                 range_text(parser, message));
}

bool function_begin(struct parser *parser, const struct specifiers *specifiers,
                    const struct declarator *declarator, struct token_range range)
{
    const struct derivation *head = declarator->innermost;
    if (!head || head->kind != TYPE_FUNCTION || (specifiers->modifiers & MODIFIER_TYPEDEF)) {
        report_missing(parser, token_after(parser, range.last), "';'");
        return false;
    }
    struct declared declared = read_declared(parser, specifiers, declarator, range);
    if (declared.type->kind == TYPE_ERROR)
        return false;
    struct symbol *function = declare_symbol(parser, &declared);
    if (function->body && !parser->tokens[function->token].in_system_header &&
        !(function->is_inline && !(declared.modifiers & MODIFIER_INLINE))) {
        error_at(parser, declared.token, "'%s' is already defined", function->name);
        diag_note(parser->diag, function->loc, "it was defined here");
    }
    place_at(parser, function, declared.token);
    function->is_defined = true;
    function->parameters = head->parameters;
    VEC_EACH (parameter, function->parameters)
        (*parameter)->owner = function;

    parser->function = function;
    parser->scope = head->scope;
    parser->labels = (struct table){0};
    parser->before_body = true;
    return true;
}

void function_begin_body(struct parser *parser, int before)
{
    parser->before_body = false;
    if (parser->tokens[parser->function->token].in_system_header)
        parser->skipped_body = token_after(parser, before);
    VEC_EACH (parameter, parser->function->parameters)
        if (!type_is_complete((*parameter)->type))
            error_at(parser, (*parameter)->token, "the parameter has the incomplete type '%s'",
                     type_name(parser, (*parameter)->type));
}

void function_end(struct parser *parser, struct stmt *body, struct token_range range)
{
    struct symbol *function = parser->function;
    function->definition = range;
    if (!parser->tokens[function->token].in_system_header) {
        if (!function->body)
            VEC_PUSH(parser->arena, parser->unit->functions, function);
        function->body = body;
        link_body(parser, body);
    }
    parser->function = NULL;
    scope_close(parser);
}

void refuse_nested_function(struct parser *parser, const struct declarator *declarator, int brace)
{
    if (!declarator->innermost || declarator->innermost->kind != TYPE_FUNCTION)
        report_missing(parser, brace, "';'");
    else
        error_at(parser, declarator->token,
                 "'%s' is defined inside a function: move it out, or add the '}' missing above",
                 declarator->name);
}
