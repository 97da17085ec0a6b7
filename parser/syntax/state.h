/* What the grammar's actions share while one unit is parsed. Private to the parser. */
#ifndef PARSER_SYNTAX_STATE_H
#define PARSER_SYNTAX_STATE_H

#include "lexer/lexer.h"
#include "parser/parser.h"
#include "support/table.h"

/* Later stages recurse over the tree, so its depth must fit their stack. */
enum { DEEPEST_TREE = 4096 };

struct scope {
    struct scope *parent; /* Null at file scope. */
    struct table names, tags, local_labels;
};

struct parser {
    struct arena *arena;
    struct diag *diag;
    struct unit *unit;
    const struct token *tokens;
    struct host_dialect dialect;

    const struct word **words; /* For each token: the keyword or punctuator that it is. */
    bool *attribute_taken;     /* For each token that starts an attribute. */
    int skipped_body;          /* The opening brace of a body that is not to be parsed. */
    int nested_parses;         /* Runs of the grammar for pragmas and attributes, now under way. */
    int last_error_token;      /* A syntax error right after it would only repeat that error. */

    struct scope *scope;
    struct table linked; /* Every symbol with linkage, by name, whether in scope or not. */
    int symbol_count;
    struct symbol *function; /* Being defined, or null. */
    bool before_body;        /* Among its old-style parameter declarations. */
    struct table labels;     /* Its STMT_LABELs so far, by name. */

    const struct type *char_type, *va_list_type;
};

struct loc token_loc(const struct parser *parser, int token);
bool token_is(const struct parser *parser, int token, const char *text);
bool token_is_one_of(const struct parser *parser, int token,
                     const char *words); /* See is_one_of. */
const char *range_text(const struct parser *parser,
                       struct token_range range); /* See tokens_text. */
void error_at(struct parser *parser, int token, const char *format, ...) PRINTF_LIKE(3, 4);

/* "; did you mean 'x'?", or nothing if no candidate is close. */
const char *suggestion(struct parser *parser, const char *word, const char *const *candidates,
                       int count);

/* A type as a message names it. */
const char *type_name(struct parser *parser, const struct type *type);

/* Scopes (C11 6.2.1). Names are compared by address. */
void scope_open(struct parser *parser);
void scope_close(struct parser *parser);
bool at_file_scope(const struct parser *parser);
struct symbol *scope_find(const struct parser *parser, const char *name);
void scope_add(struct parser *parser, struct symbol *symbol);

/* A new symbol named by `token`, in no scope yet. */
struct symbol *symbol_new(struct parser *parser, enum symbol_kind kind, int token,
                          const struct type *type);

#endif
