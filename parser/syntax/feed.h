/* Hands tokens to the grammar.
 *
 * Three things are kept from the grammar, which would otherwise be ambiguous or much larger:
 * attributes and `__extension__`, which only widen the next token's range; the words of a
 * pragma; and the bodies of functions in system headers. A name is classified as a typedef or
 * not when it is fed, and again if a scope closes while it is the lookahead. */
#ifndef PARSER_SYNTAX_FEED_H
#define PARSER_SYNTAX_FEED_H

#include "parser/syntax/state.h"

union GRAMMAR_STYPE;

/* One run of the grammar over the tokens [next, limit). */
struct feed {
    struct parser *parser;
    int goal; /* The token that tells the grammar what to expect, until it is fed. */
    int next, limit;
    int current; /* The token fed last. */
    struct expr *result;
};

void parse_tokens(struct parser *parser);

/* An expression inside a pragma or an attribute, in the present scope. Never null. */
struct expr *parse_expression(struct parser *parser, struct token_range range);

int feed_next(union GRAMMAR_STYPE *value, struct token_range *range, struct feed *feed);

/* The grammar's code for the lookahead, now that a scope has closed. */
int feed_reclassify(const struct feed *feed, int code);

#endif
