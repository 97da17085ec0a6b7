#include "parser/decl/specifier.h"

static const struct type bfloat16 = {.kind = TYPE_FLOAT16, .keyword = "__bf16"};
static const struct type float32 = {.kind = TYPE_FLOAT, .keyword = "_Float32"};
static const struct type float64 = {.kind = TYPE_DOUBLE, .keyword = "_Float64"};
static const struct type float32x = {.kind = TYPE_DOUBLE, .keyword = "_Float32x"};
static const struct type float64x = {.kind = TYPE_LDOUBLE, .keyword = "_Float64x"};

struct specifiers *specifiers_new(struct parser *parser, struct specifiers contents)
{
    return arena_copy(parser->arena, &contents, sizeof contents);
}

struct specifiers *specifiers_none(struct parser *parser)
{
    return specifiers_new(parser, (struct specifiers){.type = type_basic(TYPE_INT)});
}

struct specifiers *specifiers_aligned(struct parser *parser, int align)
{
    return specifiers_new(parser, (struct specifiers){.attributes.align = align});
}

struct specifiers *specifiers_merge(struct specifiers *list, const struct specifiers *modifier)
{
    list->modifiers |= modifier->modifiers;
    list->qualifiers |= modifier->qualifiers;
    if (modifier->attributes.align > list->attributes.align)
        list->attributes.align = modifier->attributes.align;
    return list;
}

static bool is_consistent(const struct specifiers *list)
{
    bool is_int = list->word == WORD_NONE || list->word == WORD_INT;
    if (list->sign && !is_int && list->word != WORD_CHAR && list->word != WORD_INT128)
        return false;
    if (list->is_complex && (list->word == WORD_VOID || list->word >= WORD_VA_LIST))
        return false;
    return !list->longs || is_int || (list->word == WORD_DOUBLE && list->longs == 1);
}

struct specifiers *specifiers_add_word(struct parser *parser, struct specifiers *list,
                                       enum type_word word, int token)
{
    struct specifiers added = *list;
    bool fits = true;
    if (word == WORD_SHORT) {
        fits = added.longs-- == 0;
    } else if (word == WORD_LONG) {
        fits = ++added.longs == 1 || added.longs == 2;
    } else if (word == WORD_SIGNED || word == WORD_UNSIGNED) {
        fits = !added.sign;
        added.sign = word;
    } else if (word == WORD_COMPLEX) {
        added.is_complex = true;
    } else {
        fits = !added.word;
        added.word = word;
    }
    if (fits && is_consistent(&added))
        *list = added;
    else
        error_at(parser, token, "'%s' does not go with the type before it",
                 parser->tokens[token].text);
    return list;
}

const struct type *word_type(const struct parser *parser, enum type_word word)
{
    static const enum type_kind kinds[] = {
        [WORD_VOID] = TYPE_VOID,       [WORD_BOOL] = TYPE_BOOL,
        [WORD_INT] = TYPE_INT,         [WORD_INT128] = TYPE_INT128,
        [WORD_UINT128] = TYPE_UINT128, [WORD_FLOAT] = TYPE_FLOAT,
        [WORD_DOUBLE] = TYPE_DOUBLE,   [WORD_FLOAT16] = TYPE_FLOAT16,
        [WORD_FLOAT80] = TYPE_LDOUBLE, [WORD_FLOAT128] = TYPE_FLOAT128,
        [WORD_AUTO_TYPE] = TYPE_INT,
    };
    switch (word) {
    case WORD_CHAR:
        return parser->char_type;
    case WORD_VA_LIST:
        return parser->va_list_type;
    case WORD_BFLOAT16:
        return &bfloat16;
    case WORD_FLOAT32:
        return &float32;
    case WORD_FLOAT64:
        return &float64;
    case WORD_FLOAT32X:
        return &float32x;
    case WORD_FLOAT64X:
        return &float64x;
    default:
        return type_basic(kinds[word]);
    }
}

static const struct type *real_type(const struct parser *parser, const struct specifiers *list)
{
    static const enum type_kind by_length[] = {TYPE_SHORT, TYPE_INT, TYPE_LONG, TYPE_LLONG};
    bool is_unsigned = list->sign == WORD_UNSIGNED; /* Its kind follows the signed one. */
    if (list->word == WORD_NONE && list->is_complex && !list->sign && !list->longs)
        return type_basic(TYPE_DOUBLE);
    if (list->word == WORD_NONE || list->word == WORD_INT)
        return type_basic(by_length[list->longs + 1] + is_unsigned);
    if (list->sign)
        return type_basic((list->word == WORD_CHAR ? TYPE_SCHAR : TYPE_INT128) + is_unsigned);
    return list->longs ? type_basic(TYPE_LDOUBLE) : word_type(parser, list->word);
}

struct specifiers *specifiers_finish(struct parser *parser, struct specifiers *list,
                                     struct token_range range)
{
    attributes_take(parser, range, &list->attributes);
    bool is_typeless =
        !list->type && !list->word && !list->sign && !list->longs && !list->is_complex;
    list->takes_initializers_type =
        list->word == WORD_AUTO_TYPE ||
        (parser->dialect.is_c23 && is_typeless && (list->modifiers & MODIFIER_AUTO));
    if (list->modifiers & MODIFIER_CONSTEXPR)
        list->qualifiers |= QUALIFIER_CONST;
    if (!list->type)
        list->type = list->is_complex ? type_complex(parser->arena, real_type(parser, list))
                                      : real_type(parser, list);
    list->type = type_qualified(parser->arena, list->type, list->qualifiers);
    return list;
}

const struct type *typedef_type(const struct parser *parser, int token)
{
    return scope_find(parser, parser->tokens[token].text)->type;
}
