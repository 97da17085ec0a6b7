/* Hands tokens to the grammar, and words its complaints.
 *
 * Three things are kept from the grammar, which would otherwise be ambiguous or much larger:
 * attributes and `__extension__`, which only widen the next token's range; the words of a
 * pragma; and the bodies of functions in system headers. A name is classified as a typedef or
 * not when it is fed, and again if a scope closes while it is the lookahead. */
#ifndef PARSER_FEED_H
#define PARSER_FEED_H

#include "parser/state.h"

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

/* `wanted` says what could have come instead of the current token. */
void feed_syntax_error(struct parser *parser, const struct feed *feed, const char *wanted);
void report_missing(struct parser *parser, int token, const char *wanted);

/* The token after `token` that the grammar will see. */
int token_after(const struct parser *parser, int token);

/* The bracket that closes the one at `open`; if there is none, the end of the pragma or file. */
int closing_bracket(const struct parser *parser, int open);

/* The last token of the attribute that starts at `token`, or -1 if none does. */
int attribute_end(const struct parser *parser, int token);

#endif
