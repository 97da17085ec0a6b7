/* Declaration specifiers (C11 6.7.1 to 6.7.5): the `static const unsigned long` part. */
#ifndef PARSER_DECL_SPECIFIER_H
#define PARSER_DECL_SPECIFIER_H

#include "parser/decl/attribute.h"

enum modifier {
    MODIFIER_TYPEDEF = 1 << 0,
    MODIFIER_EXTERN = 1 << 1,
    MODIFIER_STATIC = 1 << 2,
    MODIFIER_AUTO = 1 << 3,
    MODIFIER_REGISTER = 1 << 4,
    MODIFIER_THREAD = 1 << 5,
    MODIFIER_INLINE = 1 << 6,
    MODIFIER_NORETURN = 1 << 7,
    MODIFIER_CONSTEXPR = 1 << 8,
};

enum type_word {
    WORD_NONE,
    /* A list has at most one of these. */
    WORD_VOID,
    WORD_BOOL,
    WORD_CHAR,
    WORD_INT,
    WORD_INT128,
    WORD_UINT128,
    WORD_FLOAT,
    WORD_DOUBLE,
    WORD_FLOAT16,
    WORD_BFLOAT16,
    WORD_FLOAT32,
    WORD_FLOAT64,
    WORD_FLOAT80,
    WORD_FLOAT128,
    WORD_FLOAT32X,
    WORD_FLOAT64X,
    WORD_VA_LIST,
    WORD_AUTO_TYPE,
    /* These adjust it. */
    WORD_SHORT,
    WORD_LONG,
    WORD_SIGNED,
    WORD_UNSIGNED,
    WORD_COMPLEX,
};

struct specifiers {
    const struct type *type; /* Complete with qualifiers once the list is finished. */
    unsigned modifiers, qualifiers;
    struct attributes attributes;
    enum type_word word, sign;
    int longs; /* -1 for short. */
    bool is_complex;
    bool takes_initializers_type; /* __auto_type, or C23's auto. */
};

struct specifiers *specifiers_new(struct parser *parser, struct specifiers contents);
struct specifiers *specifiers_aligned(struct parser *parser, int align);
struct specifiers *specifiers_merge(struct specifiers *list, const struct specifiers *modifier);
struct specifiers *specifiers_add_word(struct parser *parser, struct specifiers *list,
                                       enum type_word word, int token);
struct specifiers *specifiers_finish(struct parser *parser, struct specifiers *list,
                                     struct token_range range);

/* An empty list, which means int. */
struct specifiers *specifiers_none(struct parser *parser);

/* The type that one word names by itself, from WORD_VOID to WORD_VA_LIST. */
const struct type *word_type(const struct parser *parser, enum type_word word);

const struct type *typedef_type(const struct parser *parser, int token);

#endif
