#include "parser/decl/attribute.h"

#include "parser/constant.h"
#include "parser/syntax/feed.h"
#include "parser/syntax/lookahead.h"
#include "support/integer.h"
#include "support/text.h"

#include <string.h>

enum {
    DEFAULT_ALIGNMENT = 16, /* Of `aligned` without an argument, and of AArch64's widest vectors. */
    LARGEST_POWER = 1 << 28, /* The largest alignment that gcc accepts. */
};

/* `name` or `__name__`. */
static bool is_named(const char *text, const char *name)
{
    size_t length = strlen(name);
    if (starts_with(text, "__"))
        return strncmp(text + 2, name, length) == 0 && strcmp(text + 2 + length, "__") == 0;
    return strcmp(text, name) == 0;
}

static int read_power_of_two(struct parser *parser, const struct expr *expr, const char *what)
{
    int64_t value;
    if (const_int(expr, &value) && value <= LARGEST_POWER && (!value || is_power_of_two(value)))
        return (int)value;
    if (expr->kind != EXPR_ERROR)
        diag_error(parser->diag, expr->loc, "%s must be a constant power of two", what);
    return 0;
}

int alignment_of(struct parser *parser, const struct expr *expr)
{
    return read_power_of_two(parser, expr, "an alignment");
}

static void read_attribute(struct parser *parser, const char *name, struct token_range arguments,
                           struct attributes *attributes)
{
    static const struct {
        const char *name;
        enum attribute_flag flag;
    } flags[] = {
        {"packed", ATTRIBUTE_PACKED},
        {"noreturn", ATTRIBUTE_NORETURN},
        {"constructor", ATTRIBUTE_CONSTRUCTOR},
        {"destructor", ATTRIBUTE_DESTRUCTOR},
        {"weak", ATTRIBUTE_WEAK},
        {"alias", ATTRIBUTE_ALIAS},
        {"weakref", ATTRIBUTE_ALIAS},
        {"ifunc", ATTRIBUTE_ALIAS},
        {"gnu_inline", ATTRIBUTE_GNU_INLINE},
    };
    for (int i = 0; i < COUNT_OF(flags); i++)
        if (is_named(name, flags[i].name))
            attributes->flags |= flags[i].flag;

    bool has_arguments = arguments.first <= arguments.last;
    if (is_named(name, "aligned")) {
        int align = has_arguments ? alignment_of(parser, parse_expression(parser, arguments))
                                  : DEFAULT_ALIGNMENT;
        if (align > attributes->align)
            attributes->align = align;
    } else if (has_arguments && is_named(name, "vector_size")) {
        attributes->vector_bytes =
            read_power_of_two(parser, parse_expression(parser, arguments), "a vector's size");
    } else if (has_arguments && is_named(name, "mode")) {
        attributes->mode_token = arguments.first;
    } else if (has_arguments && is_named(name, "cleanup")) {
        struct symbol *function = scope_find(parser, parser->tokens[arguments.first].text);
        if (function && function->kind == SYMBOL_FUNCTION)
            attributes->cleanup = function;
        else
            error_at(parser, arguments.first, "the cleanup attribute needs the name of a function");
    }
}

/* Of `__attribute__((a, b(x)))` or `[[gnu::a]]`: every name outside an argument list. */
static void read_attribute_list(struct parser *parser, int first, int last,
                                struct attributes *attributes)
{
    for (int at = first + 1; at < last; at++) {
        if (parser->tokens[at].kind != TOKEN_NAME)
            continue;
        const char *name = parser->tokens[at].text;
        struct token_range arguments = {at + 1, at};
        if (token_is(parser, at + 1, "(")) {
            arguments = (struct token_range){at + 2, closing_bracket(parser, at + 1) - 1};
            at = arguments.last + 1;
        }
        read_attribute(parser, name, arguments, attributes);
    }
}

void attributes_take(struct parser *parser, struct token_range range, struct attributes *attributes)
{
    for (int at = range.first;; at++) {
        int end = attribute_end(parser, at);
        if (end < 0 && at > range.last)
            return;
        if (end < 0)
            continue;
        if (!parser->attribute_taken[at])
            read_attribute_list(parser, at, end, attributes);
        parser->attribute_taken[at] = true;
        at = end;
    }
}

static const struct type *with_mode(struct parser *parser, const struct type *type, int token)
{
    static const struct {
        const char *name;
        enum type_kind kind; /* The unsigned one follows it. */
        bool is_complex;
    } modes[] = {
        {"QI", TYPE_SCHAR, false},         {"HI", TYPE_SHORT, false},
        {"SI", TYPE_INT, false},           {"DI", TYPE_LONG, false},
        {"TI", TYPE_INT128, false},        {"byte", TYPE_SCHAR, false},
        {"word", TYPE_LONG, false},        {"pointer", TYPE_LONG, false},
        {"unwind_word", TYPE_LONG, false}, {"HF", TYPE_FLOAT16, false},
        {"SF", TYPE_FLOAT, false},         {"DF", TYPE_DOUBLE, false},
        {"XF", TYPE_LDOUBLE, false},       {"TF", TYPE_FLOAT128, false},
        {"HC", TYPE_FLOAT16, true},        {"SC", TYPE_FLOAT, true},
        {"DC", TYPE_DOUBLE, true},         {"XC", TYPE_LDOUBLE, true},
        {"TC", TYPE_FLOAT128, true},
    };
    if (!type_is_arithmetic(type))
        return type;
    for (int i = 0; i < COUNT_OF(modes); i++) {
        if (!is_named(parser->tokens[token].text, modes[i].name))
            continue;
        bool is_unsigned = modes[i].kind < TYPE_FLOAT16 && !type_is_signed(type);
        const struct type *sized = type_basic(modes[i].kind + is_unsigned);
        return type_qualified(parser->arena,
                              modes[i].is_complex ? type_complex(parser->arena, sized) : sized,
                              type->qualifiers);
    }
    error_at(parser, token, "unknown machine mode '%s'; for a vector, use vector_size",
             parser->tokens[token].text);
    return type;
}

const struct type *attributes_apply(struct parser *parser, const struct attributes *attributes,
                                    const struct type *type, int token)
{
    if (attributes->mode_token)
        type = with_mode(parser, type, attributes->mode_token);
    if (!attributes->vector_bytes)
        return type;
    if ((!type_is_integer(type) && !type_is_floating(type)) ||
        attributes->vector_bytes < type_size(type)) {
        error_at(parser, token, "cannot make a vector of %d bytes from '%s'",
                 attributes->vector_bytes, type_name(parser, type));
        return type;
    }
    struct type *vector = NEW(parser->arena, struct type);
    *vector = (struct type){.kind = TYPE_VECTOR,
                            .qualifiers = type->qualifiers,
                            .base = type_unqualified(parser->arena, type),
                            .length = attributes->vector_bytes / type_size(type)};
    if (parser->dialect.is_aarch64 && attributes->vector_bytes > DEFAULT_ALIGNMENT)
        vector->align_override = DEFAULT_ALIGNMENT;
    return vector;
}
