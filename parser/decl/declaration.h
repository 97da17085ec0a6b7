/* Declarations (C11 6.7) and function definitions (6.9.1): where symbols are made. */
#ifndef PARSER_DECL_DECLARATION_H
#define PARSER_DECL_DECLARATION_H

#include "parser/decl/declarator.h"

struct written_init;

/* A declaration whose declarators are being read. */
struct declaration {
    const struct specifiers *specifiers;
    struct stmt *stmt;
};

struct declaration *declaration_new(struct parser *parser, const struct specifiers *specifiers);
struct declaration *declare(struct parser *parser, struct declaration *declaration,
                            const struct declarator *declarator, const char *link_name,
                            struct token_range range);

/* Completes the symbol declared last. `init` may be null. */
void declaration_initialize(struct parser *parser, struct declaration *declaration,
                            struct written_init *init);
struct stmt *declaration_end(struct parser *parser, struct declaration *declaration,
                             struct token_range range);

/* For a call to a name that is not in scope. */
struct symbol *declare_implicit_function(struct parser *parser, int token);

void check_static_assertion(struct parser *parser, const struct expr *condition,
                            struct token_range message);

/* Returns false, after an error, if the declarator is not a function's. */
bool function_begin(struct parser *parser, const struct specifiers *specifiers,
                    const struct declarator *declarator, struct token_range range);
/* `before` is the last token before the body. */
void function_begin_body(struct parser *parser, int before);
void function_end(struct parser *parser, struct stmt *body, struct token_range range);
void refuse_nested_function(struct parser *parser, const struct declarator *declarator, int brace);

#endif
