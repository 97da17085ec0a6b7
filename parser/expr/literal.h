/* The values and types of constants and string literals (C11 6.4.4, 6.4.5). */
#ifndef PARSER_EXPR_LITERAL_H
#define PARSER_EXPR_LITERAL_H

#include "parser/syntax/state.h"

struct expr *literal_number(struct parser *parser, struct token_range range);
struct expr *literal_truth(struct parser *parser, bool value, struct token_range range);
struct expr *literal_null_pointer(struct parser *parser, struct token_range range);
struct expr *literal_character(struct parser *parser, struct token_range range);

/* Joins all the strings in the range. */
struct expr *literal_string(struct parser *parser, struct token_range range);

/* `__func__` */
struct expr *literal_function_name(struct parser *parser, struct token_range range);

#endif
