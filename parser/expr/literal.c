#include "parser/expr/literal.h"

#include "lexer/scanner.h"
#include "parser/decl/specifier.h"
#include "parser/expr/expr.h"
#include "support/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static struct expr *malformed(struct parser *parser, struct token_range range)
{
    return expr_refuse(parser, range.last, range, "'%s' is not a valid number",
                       parser->tokens[range.last].text);
}

/* Anything but a digit gives 16, which no base admits. */
static unsigned digit_value(char digit)
{
    if (!isxdigit((unsigned char)digit))
        return 16;
    return (unsigned)(digit <= '9' ? digit - '0' : tolower((unsigned char)digit) - 'a' + 10);
}

/* The suffix in lower case, without GNU's `i` or `j` for an imaginary constant. */
static const char *read_suffix(struct parser *parser, const char *text, bool *is_imaginary)
{
    *is_imaginary = false;
    if (!*text)
        return text;
    char *suffix = arena_alloc(parser->arena, strlen(text) + 1), *end = suffix;
    for (; *text; text++) {
        if (strchr("ijIJ", *text) && !*is_imaginary)
            *is_imaginary = true;
        else
            *end++ = (char)tolower((unsigned char)*text);
    }
    return suffix;
}

static struct expr *floating(struct parser *parser, long double value, const struct type *type,
                             bool is_imaginary, struct token_range range)
{
    struct expr *expr = expr_new(parser, EXPR_FLOATING,
                                 is_imaginary ? type_complex(parser->arena, type) : type, range);
    expr->floating = value;
    return expr;
}

static struct expr *floating_constant(struct parser *parser, const char *text,
                                      struct token_range range)
{
    static const struct {
        const char *suffix;
        enum type_word word;
    } suffixes[] = {
        {"", WORD_DOUBLE},       {"d", WORD_DOUBLE},      {"f", WORD_FLOAT},
        {"l", WORD_FLOAT80},     {"w", WORD_FLOAT80},     {"q", WORD_FLOAT128},
        {"f16", WORD_FLOAT16},   {"f32", WORD_FLOAT32},   {"f64", WORD_FLOAT64},
        {"f128", WORD_FLOAT128}, {"f32x", WORD_FLOAT32X}, {"f64x", WORD_FLOAT64X},
        {"bf16", WORD_BFLOAT16},
    };
    char *end;
    long double value = strtod(text, &end);
    bool is_imaginary;
    const char *suffix = read_suffix(parser, end, &is_imaginary);
    for (int i = 0; i < COUNT_OF(suffixes); i++) {
        if (strcmp(suffix, suffixes[i].suffix) != 0)
            continue;
        /* Each from the digits, so that it is rounded once. */
        const struct type *type = word_type(parser, suffixes[i].word);
        if (type->kind != TYPE_DOUBLE)
            value = type->kind == TYPE_FLOAT ? strtof(text, NULL) : strtold(text, NULL);
        return floating(parser, value, type, is_imaginary, range);
    }
    return malformed(parser, range);
}

/* The first type of 6.4.4.1p5's list that holds the value. */
static enum type_kind integer_kind(uint64_t value, int longs, bool is_unsigned, bool is_decimal)
{
    for (enum type_kind kind = TYPE_INT + 2 * longs; kind <= TYPE_LLONG; kind += 2) {
        uint64_t most = kind == TYPE_INT ? UINT32_MAX : UINT64_MAX;
        if (!is_unsigned && value <= most / 2)
            return kind;
        if ((is_unsigned || !is_decimal) && value <= most)
            return kind + 1;
    }
    return TYPE_INT128;
}

static struct expr *integer_constant(struct parser *parser, const char *digits, unsigned base,
                                     struct token_range range)
{
    /* In threes, by the number of longs. All but the first three are unsigned. */
    static const char *const suffixes[] = {"", "l", "ll", "u", "ul", "ull", "u", "lu", "llu"};
    uint64_t value = 0;
    const char *end = digits;
    for (; digit_value(*end) < base; end++)
        value = value * base + digit_value(*end);
    bool is_imaginary;
    const char *suffix = read_suffix(parser, end, &is_imaginary);
    for (int i = 0; i < COUNT_OF(suffixes) && end > digits; i++) {
        if (strcmp(suffix, suffixes[i]) != 0)
            continue;
        const struct type *type = type_basic(integer_kind(value, i % 3, i >= 3, base == 10));
        if (is_imaginary)
            return floating(parser, value, type, true, range);
        if (type->kind != TYPE_INT128)
            return expr_integer(parser, (int64_t)value, type, range);
        /* A node holds only 64 bits, which its type would take for negative. */
        return expr_cast(parser, type,
                         expr_integer(parser, (int64_t)value, type_basic(TYPE_ULONG), range),
                         range);
    }
    return malformed(parser, range);
}

/* C23 writes a million as 1'000'000. */
static const char *without_separators(struct arena *arena, const char *number)
{
    if (!strchr(number, '\''))
        return number;
    char *digits = arena_alloc(arena, strlen(number) + 1);
    for (char *end = digits; *number; number++)
        if (*number != '\'')
            *end++ = *number;
    return digits;
}

struct expr *literal_number(struct parser *parser, struct token_range range)
{
    const char *text = without_separators(parser->arena, parser->tokens[range.last].text);
    int prefix = text[0] == '0' ? tolower((unsigned char)text[1]) : 0;
    if (strpbrk(text, prefix == 'x' ? "pP" : ".eE"))
        return floating_constant(parser, text, range);
    if (prefix == 'x' || prefix == 'b')
        return integer_constant(parser, text + 2, prefix == 'x' ? 16 : 2, range);
    return integer_constant(parser, text, text[0] == '0' ? 8 : 10, range);
}

struct expr *literal_truth(struct parser *parser, bool value, struct token_range range)
{
    return expr_integer(parser, value, type_basic(TYPE_BOOL), range);
}

struct expr *literal_null_pointer(struct parser *parser, struct token_range range)
{
    return expr_cast(parser, type_pointer(parser->arena, type_basic(TYPE_VOID)),
                     expr_int(parser, 0, range), range);
}

/* The elements of a literal, as they will lie in memory. */
struct encoder {
    struct text bytes;
    size_t width;
};

static void put_element(struct encoder *encoder, uint32_t value)
{
    const char bytes[] = {(char)value, (char)(value >> 8), (char)(value >> 16),
                          (char)(value >> 24)};
    text_append(&encoder->bytes, bytes, encoder->width);
}

static void put_code_point(struct encoder *encoder, uint32_t code_point)
{
    if (encoder->width == 1) {
        char bytes[4];
        text_append(&encoder->bytes, bytes, (size_t)encode_utf8(code_point, bytes));
    } else if (encoder->width == 2 && code_point > 0xFFFF) {
        put_element(encoder, 0xD800 + ((code_point - 0x10000) >> 10));
        put_element(encoder, 0xDC00 + (code_point & 0x3FF));
    } else {
        put_element(encoder, code_point);
    }
}

static uint32_t read_digits(const char **at, unsigned base, int most)
{
    uint32_t value = 0;
    for (; most > 0 && digit_value(**at) < base; most--)
        value = value * base + digit_value(*(*at)++);
    return value;
}

/* `at` follows the backslash. Returns what follows the escape. */
static const char *put_escape(struct encoder *encoder, const char *at)
{
    static const char letters[] = "abefnrtvE", meanings[] = "\a\b\033\f\n\r\t\v\033";
    if (digit_value(*at) < 8) {
        put_element(encoder, read_digits(&at, 8, 3));
        return at;
    }
    char letter = *at++;
    const char *simple = strchr(letters, letter);
    if (letter == 'x')
        put_element(encoder, read_digits(&at, 16, INT32_MAX));
    else if (letter == 'u' || letter == 'U')
        put_code_point(encoder, read_digits(&at, 16, letter == 'u' ? 4 : 8));
    else
        put_element(encoder, (unsigned char)(simple ? meanings[simple - letters] : letter));
    return at;
}

static uint32_t read_utf8(const char **at)
{
    uint32_t code_point = (unsigned char)*(*at)++;
    int more = (code_point >= 0xC0) + (code_point >= 0xE0) + (code_point >= 0xF0);
    if (more)
        code_point &= 0x3FU >> more;
    for (; more && (**at & 0xC0) == 0x80; more--)
        code_point = code_point << 6 | (*(*at)++ & 0x3F);
    return code_point;
}

static void put_literal(struct encoder *encoder, const struct token *token)
{
    const char *at = strpbrk(token->text, "'\"") + 1;
    const char *end = token->text + strlen(token->text) - 1;
    while (at < end) {
        if (*at == '\\')
            at = put_escape(encoder, at + 1);
        else if (encoder->width == 1)
            put_element(encoder, (unsigned char)*at++);
        else
            put_code_point(encoder, read_utf8(&at));
    }
}

/* By the prefix. Null for none and for u8. */
static const struct type *wide_type(const struct parser *parser, const char *literal)
{
    if (literal[0] == 'L')
        return type_basic(parser->dialect.is_aarch64 ? TYPE_UINT : TYPE_INT);
    if (literal[0] == 'U')
        return type_basic(TYPE_UINT);
    return literal[0] == 'u' && literal[1] != '8' ? type_basic(TYPE_USHORT) : NULL;
}

struct expr *literal_character(struct parser *parser, struct token_range range)
{
    const struct token *token = &parser->tokens[range.last];
    const struct type *wide = wide_type(parser, token->text);
    struct encoder encoder = {{.arena = parser->arena}, wide ? (size_t)type_size(wide) : 1};
    put_literal(&encoder, token);
    const unsigned char *bytes = (const unsigned char *)encoder.bytes.bytes;
    size_t length = encoder.bytes.length;
    if (!length)
        return expr_refuse(parser, range.last, range, "a character constant cannot be empty");

    /* As gcc does: a wide one keeps its last character, and 'ab' packs them all. */
    uint32_t value = 0;
    for (size_t i = 0; i < (wide ? encoder.width : length); i++)
        value = value << 8 | bytes[wide ? length - 1 - i : i];
    if (wide)
        return expr_integer(parser, type_is_signed(wide) ? (int64_t)(int32_t)value : value, wide,
                            range);
    bool is_negative = length == 1 && value > INT8_MAX && type_is_signed(parser->char_type);
    return expr_int(parser, (int32_t)value - (is_negative ? 256 : 0), range);
}

static struct expr *string_of(struct parser *parser, const char *bytes, size_t size,
                              const struct type *element, struct token_range range)
{
    struct expr *expr =
        expr_new(parser, EXPR_STRING,
                 type_array(parser->arena, element, (int64_t)size / type_size(element)), range);
    expr->string.bytes = bytes;
    expr->string.size = (int64_t)size;
    return expr;
}

struct expr *literal_string(struct parser *parser, struct token_range range)
{
    const struct type *element = parser->char_type;
    for (int at = range.first; at <= range.last; at++)
        if (parser->tokens[at].kind == TOKEN_STRING && wide_type(parser, parser->tokens[at].text))
            element = wide_type(parser, parser->tokens[at].text);
    struct encoder encoder = {{.arena = parser->arena}, (size_t)type_size(element)};
    for (int at = range.first; at <= range.last; at++)
        if (parser->tokens[at].kind == TOKEN_STRING)
            put_literal(&encoder, &parser->tokens[at]);
    put_element(&encoder, 0);
    return string_of(parser, encoder.bytes.bytes, encoder.bytes.length, element, range);
}

struct expr *literal_function_name(struct parser *parser, struct token_range range)
{
    const char *name = parser->function ? parser->function->name : "";
    return string_of(parser, name, strlen(name) + 1,
                     type_qualified(parser->arena, parser->char_type, QUALIFIER_CONST), range);
}
