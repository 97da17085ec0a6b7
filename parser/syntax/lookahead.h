/* Questions about any token, whether or not the grammar has reached it. */
#ifndef PARSER_SYNTAX_LOOKAHEAD_H
#define PARSER_SYNTAX_LOOKAHEAD_H

#include "parser/syntax/state.h"

/* The grammar's code for a keyword or a punctuator, or 0 for any other token. */
int word_code(const struct parser *parser, int token);

/* The grammar's code for any token. The present scope says whether a name is a typedef. */
int grammar_code(const struct parser *parser, int token);

/* Whether it is the end of the file or of a pragma. */
bool ends_input(const struct parser *parser, int token);

/* The token after `token` that the grammar will see. */
int token_after(const struct parser *parser, int token);

/* The bracket that closes the one at `open`; if there is none, the end of the pragma or file. */
int closing_bracket(const struct parser *parser, int open);

/* The last token of the attribute that starts at `token`, or -1 if none does. */
int attribute_end(const struct parser *parser, int token);

#endif
