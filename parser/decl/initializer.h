/* Initialisers (C11 6.7.9): first as written, then flattened against the object's type. */
#ifndef PARSER_DECL_INITIALIZER_H
#define PARSER_DECL_INITIALIZER_H

#include "parser/syntax/state.h"

struct designator {
    int token; /* A member's name, or the start of an index. */
    bool is_member;
    int64_t first, last; /* Of `[first ... last]`. */
    struct designator *next;
};

/* An expression, or a list in braces. */
struct written_init {
    struct expr *value;
    VEC(struct written_init *) items;
    struct designator *designators;
    struct token_range tokens;
};

struct written_init *init_new(struct parser *parser);
struct written_init *init_value(struct parser *parser, struct expr *value);
struct written_init *init_append(struct parser *parser, struct written_init *list,
                                 struct written_init *item);
struct designator *designate_member(struct parser *parser, int name);
struct designator *designate_elements(struct parser *parser, const struct expr *first,
                                      const struct expr *last);

/* Also gives an array of unknown length its length. */
struct initializer *flatten_initializer(struct parser *parser, const struct type **type,
                                        const struct written_init *init);

#endif
