/* GNU attributes. The grammar never sees them: each construct, as it ends, claims those among
 * its tokens that nothing inside it has claimed. Most mean nothing to us, and are dropped. */
#ifndef PARSER_DECL_ATTRIBUTE_H
#define PARSER_DECL_ATTRIBUTE_H

#include "parser/syntax/state.h"

enum attribute_flag {
    ATTRIBUTE_PACKED = 1 << 0,
    ATTRIBUTE_NORETURN = 1 << 1,
    ATTRIBUTE_CONSTRUCTOR = 1 << 2,
    ATTRIBUTE_DESTRUCTOR = 1 << 3,
    ATTRIBUTE_WEAK = 1 << 4,
    ATTRIBUTE_ALIAS = 1 << 5,
    ATTRIBUTE_GNU_INLINE = 1 << 6,
};

/* Each field is zero if it was not given. */
struct attributes {
    unsigned flags;
    int align;
    int vector_bytes;
    int mode_token;
    struct symbol *cleanup;
};

/* Adds those in the range, and those right after it. */
void attributes_take(struct parser *parser, struct token_range range,
                     struct attributes *attributes);

/* The type as `mode` and `vector_size` change it. */
const struct type *attributes_apply(struct parser *parser, const struct attributes *attributes,
                                    const struct type *type, int token);

/* The argument of _Alignas or `aligned`. */
int alignment_of(struct parser *parser, const struct expr *expr);

#endif
