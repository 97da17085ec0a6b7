/* What gcc knows without a declaration: its builtins, and the C library's best-known functions. */
#ifndef PARSER_EXPR_BUILTIN_H
#define PARSER_EXPR_BUILTIN_H

#include "parser/syntax/state.h"

/* Sets the types that depend on the target: plain char and va_list. */
void builtin_types_init(struct parser *parser);

/* The type of a function that is called undeclared: `int ()` unless gcc knows better. */
const struct type *builtin_type(struct parser *parser, const char *name);

/* Marks such a function as a builtin, and as one that does not return, if it is. */
void builtin_describe(struct symbol *function);

/* A call, with the rules of those builtins that no prototype can describe. */
struct expr *builtin_or_call(struct parser *parser, struct expr *callee, expr_list arguments,
                             struct token_range range);

struct expr *builtin_va_arg(struct parser *parser, struct expr *list, const struct type *type,
                            struct token_range range);

/* offsetof is the address of a member of `*(type *)0`. */
struct expr *builtin_object_at_zero(struct parser *parser, const struct type *type,
                                    struct token_range range);
struct expr *builtin_offsetof(struct parser *parser, struct expr *member, struct token_range range);

#endif
