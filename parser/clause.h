/* The clauses of `parallel for`. */
#ifndef PARSER_CLAUSE_H
#define PARSER_CLAUSE_H

#include "parser/state.h"

/* From `token` to the end of the pragma. Stops at the first malformed clause. */
void read_loop_clauses(struct parser *parser, struct directive *directive, int token);

/* Which of `words` the token is; or -1, after an error that calls it an unknown `what`. */
int find_word(struct parser *parser, int token, const char *const *words, int count,
              const char *what);

#endif
