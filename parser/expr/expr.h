/* Builds typed expressions: names, postfix forms, casts and sizes (C11 6.5.1 to 6.5.4).
 * After an error the result is an EXPR_ERROR, which later builders pass on in silence. */
#ifndef PARSER_EXPR_EXPR_H
#define PARSER_EXPR_EXPR_H

#include "parser/syntax/state.h"

struct written_init;

/* Gives an EXPR_ERROR if the type is TYPE_ERROR. */
struct expr *expr_new(struct parser *parser, enum expr_kind kind, const struct type *type,
                      struct token_range range);
struct expr *expr_error(struct parser *parser, struct token_range range);

/* Reports an error at `token`. */
struct expr *expr_refuse(struct parser *parser, int token, struct token_range range,
                         const char *format, ...) PRINTF_LIKE(4, 5);

/* Call this for each child of a new node. Returns `parent` with its height raised, or an error if
 * the child is one or the tree is too deep. */
struct expr *with_child(struct parser *parser, struct expr *parent, const struct expr *child);

struct expr *expr_integer(struct parser *parser, int64_t value, const struct type *type,
                          struct token_range range);
struct expr *expr_int(struct parser *parser, int value, struct token_range range);

/* Gives it a wider range of tokens, as parentheses do. */
struct expr *expr_widen(struct expr *expr, struct token_range range);

/* In each of these, the name is the last token of the range. */
struct expr *expr_name(struct parser *parser, struct token_range range);
struct expr *expr_member(struct parser *parser, struct expr *base, struct token_range range);
struct expr *expr_arrow(struct parser *parser, struct expr *pointer, struct token_range range);

struct expr *expr_index(struct parser *parser, struct expr *base, struct expr *index,
                        struct token_range range);
struct expr *expr_address(struct parser *parser, struct expr *operand, struct token_range range);
struct expr *expr_deref(struct parser *parser, struct expr *operand, struct token_range range);
struct expr *expr_call(struct parser *parser, struct expr *callee, expr_list arguments,
                       struct token_range range);
struct expr *expr_cast(struct parser *parser, const struct type *type, struct expr *operand,
                       struct token_range range);
struct expr *expr_compound_literal(struct parser *parser, const struct type *type,
                                   const struct written_init *init, struct token_range range);
struct expr *expr_statement(struct parser *parser, struct stmt *block, struct token_range range);

/* `operand` is null if a type was written. */
struct expr *expr_sizeof(struct parser *parser, const struct type *type, struct expr *operand,
                         struct token_range range);
struct expr *expr_alignof(struct parser *parser, const struct type *type,
                          const struct expr *operand, struct token_range range);

/* A _Generic that is being read. */
struct selection {
    const struct type *type;
    struct expr *match, *fallback;
};

struct selection *selection_begin(struct parser *parser, const struct expr *control);
/* A null type stands for `default`. */
void selection_add(struct selection *selection, const struct type *type, struct expr *expr);
struct expr *selection_end(struct parser *parser, const struct selection *selection,
                           struct token_range range);

#endif
