/* Reads a pragma of any of the three languages into a directive. The expressions in its clauses
 * are parsed by the C grammar, in the scope where the pragma stands. */
#ifndef PARSER_PRAGMA_PRAGMA_H
#define PARSER_PRAGMA_PRAGMA_H

#include "parser/syntax/state.h"

/* A STMT_DIRECTIVE that still lacks its statement. */
struct stmt *stmt_pragma(struct parser *parser, struct token_range range);

void file_scope_pragma(struct parser *parser, struct token_range range);

#endif
