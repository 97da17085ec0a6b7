/* The clauses of `parallel for`. */
#ifndef PARSER_CLAUSE_H
#define PARSER_CLAUSE_H

#include "parser/state.h"

/* From `token` to the end of the pragma. Stops at the first malformed clause. */
void read_loop_clauses(struct parser *parser, struct directive *directive, int token);

/* Which of `words` the token is; or -1, after an error that calls it an unknown `what`. */
int find_word(struct parser *parser, int token, const char *const *words, int count,
              const char *what);

/* ---- For the readers of other standards */

/* The first `separator` outside brackets and `?:`, or else the token after the range. */
int find_separator(const struct parser *parser, struct token_range range, const char *separator);

/* Takes the first item off a list. After the last one, `list->first` is past `list->last + 1`. */
bool next_item(const struct parser *parser, struct token_range *list, struct token_range *item);

/* The opening bracket of the first section in an item, or else the token after the item. */
int find_section(const struct parser *parser, struct token_range item);

/* A variable, a member or a section. False after an error. */
bool read_item(struct parser *parser, struct token_range range, struct clause_item *item);

/* Each takes what stands between a clause's parentheses. */
void read_collapse(struct parser *parser, struct directive *directive, struct token_range range);
void read_reduction(struct parser *parser, struct directive *directive, struct token_range list);

#endif
