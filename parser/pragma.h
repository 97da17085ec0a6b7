/* Reads `#pragma mc` into a directive. The clauses are OpenMP's; their expressions are parsed by
 * the C grammar, in the scope where the pragma stands. */
#ifndef PARSER_PRAGMA_H
#define PARSER_PRAGMA_H

#include "parser/state.h"

/* A STMT_DIRECTIVE that still lacks its statement. */
struct stmt *stmt_pragma(struct parser *parser, struct token_range range);

void file_scope_pragma(struct parser *parser, struct token_range range);

#endif
