/* Reads what stands inside a clause's parentheses, which all three pragma languages write alike:
 * words, lists, variables and array sections. */
#ifndef PARSER_PRAGMA_LIST_H
#define PARSER_PRAGMA_LIST_H

#include "parser/syntax/state.h"

/* Which of `words` the token is; or -1, after an error that calls it an unknown `what`. */
int find_word(struct parser *parser, int token, const char *const *words, int count,
              const char *what);

/* The first `separator` outside brackets and `?:`, or else the token after the range. */
int find_separator(const struct parser *parser, struct token_range range, const char *separator);

/* Takes the first item off a list. After the last one, `list->first` is past `list->last + 1`. */
bool next_item(const struct parser *parser, struct token_range *list, struct token_range *item);

/* What follows the colon in `copyin(readonly: a)`, or all of a list that has no modifiers. */
struct token_range after_modifiers(const struct parser *parser, struct token_range inside);

/* An expression of integer type. Its error message calls it `what`. */
struct expr *read_integer(struct parser *parser, struct token_range range, const char *what);

/* The opening bracket of the first section in an item, or else the token after the item. */
int find_section(const struct parser *parser, struct token_range item);

/* A variable, a member or a section. False after an error. */
bool read_item(struct parser *parser, struct token_range range, struct clause_item *item);

#endif
