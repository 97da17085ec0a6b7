/* Builds statements (C11 6.8). Jumps find their targets later: see parser/stmt/link.h. */
#ifndef PARSER_STMT_STMT_H
#define PARSER_STMT_STMT_H

#include "parser/syntax/state.h"

struct stmt *stmt_new(struct parser *parser, enum stmt_kind kind, struct token_range range);

/* `expr` may be null. */
struct stmt *stmt_expression(struct parser *parser, struct expr *expr, struct token_range range);
struct stmt *stmt_return(struct parser *parser, struct expr *expr, struct token_range range);

struct stmt *stmt_block(struct parser *parser, stmt_list items, struct token_range range);
struct stmt *stmt_if(struct parser *parser, struct expr *condition, struct stmt *then,
                     struct stmt *otherwise, struct token_range range);
struct stmt *stmt_switch(struct parser *parser, struct expr *value, struct stmt *body,
                         struct token_range range);
struct stmt *stmt_loop(struct parser *parser, enum stmt_kind kind, struct expr *condition,
                       struct stmt *body, struct token_range range);
struct stmt *stmt_for(struct parser *parser, struct stmt *init, struct expr *condition,
                      struct expr *step, struct stmt *body, struct token_range range);
struct stmt *stmt_goto(struct parser *parser, int name, struct token_range range);
struct stmt *stmt_computed_goto(struct parser *parser, struct expr *address,
                                struct token_range range);
struct stmt *stmt_asm(struct parser *parser, expr_list outputs, expr_list inputs, stmt_list jumps);

/* Prefixes: each lacks its statement until stmt_attach or stmt_block gives it one.
 * For `default`, `low` and `high` are null. */
struct stmt *stmt_label(struct parser *parser, int name, struct token_range range);
struct stmt *stmt_case(struct parser *parser, const struct expr *low, const struct expr *high,
                       struct token_range range);
struct stmt *stmt_attach(struct parser *parser, struct stmt *prefix, struct stmt *body);

void declare_local_label(struct parser *parser, int name);
struct expr *expr_label_address(struct parser *parser, struct token_range range);

#endif
