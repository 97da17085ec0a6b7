/* The messages for syntax errors. `wanted` says what could have come instead, as in "';'". */
#ifndef PARSER_SYNTAX_ERROR_H
#define PARSER_SYNTAX_ERROR_H

#include "parser/syntax/state.h"

/* "expected WANTED before TOKEN" */
void report_missing(struct parser *parser, int token, const char *wanted);

/* For the token at which the grammar stopped. Names a likelier cause where there is one, such as an
 * unknown type or a misplaced pragma. */
void report_syntax_error(struct parser *parser, int at, const char *wanted);

#endif
