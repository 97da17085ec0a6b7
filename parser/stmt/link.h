/* Once a function's body is whole, fills in what points up or across it: each statement's parent,
 * the targets of jumps, the cases of each switch, and the directives around each directive. */
#ifndef PARSER_STMT_LINK_H
#define PARSER_STMT_LINK_H

#include "parser/syntax/state.h"

void link_body(struct parser *parser, struct stmt *body);

#endif
