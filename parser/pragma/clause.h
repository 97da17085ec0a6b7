/* The clauses of `#pragma mc parallel for`. */
#ifndef PARSER_PRAGMA_CLAUSE_H
#define PARSER_PRAGMA_CLAUSE_H

#include "parser/syntax/state.h"

/* From `token` to the end of the pragma. Stops at the first malformed clause. */
void read_loop_clauses(struct parser *parser, struct directive *directive, int token);

/* OpenACC has these two as well. Each takes what stands between a clause's parentheses. */
void read_collapse(struct parser *parser, struct directive *directive, struct token_range range);
void read_reduction(struct parser *parser, struct directive *directive, struct token_range list);

#endif
