/* Builds typed operations (C11 6.5.3 and 6.5.5 to 6.5.17). `token` is the operator. */
#ifndef PARSER_EXPR_OPERATOR_H
#define PARSER_EXPR_OPERATOR_H

#include "parser/syntax/state.h"

/* OP_ADD is unary plus. */
struct expr *expr_unary(struct parser *parser, enum op op, struct expr *operand,
                        struct token_range range);
struct expr *expr_increment(struct parser *parser, enum op op, struct expr *target, bool is_postfix,
                            struct token_range range);
struct expr *expr_binary(struct parser *parser, enum op op, struct expr *left, struct expr *right,
                         int token);
struct expr *expr_assign(struct parser *parser, enum op op, struct expr *target, struct expr *value,
                         int token);
struct expr *expr_comma(struct parser *parser, struct expr *left, struct expr *right, int token);
struct expr *expr_conditional(struct parser *parser, struct expr *condition, struct expr *then,
                              struct expr *otherwise, int token);

#endif
