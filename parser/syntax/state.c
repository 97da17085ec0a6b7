#include "parser/syntax/state.h"

#include "support/spelling.h"
#include "support/text.h"

#include <string.h>

struct loc token_loc(const struct parser *parser, int token)
{
    return parser->tokens[token].loc;
}

bool token_is(const struct parser *parser, int token, const char *text)
{
    return strcmp(parser->tokens[token].text, text) == 0;
}

bool token_is_one_of(const struct parser *parser, int token, const char *words)
{
    return is_one_of(parser->tokens[token].text, words);
}

const char *range_text(const struct parser *parser, struct token_range range)
{
    return tokens_text(parser->arena, &parser->unit->tokens, range);
}

void error_at(struct parser *parser, int token, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    diag_error(parser->diag, token_loc(parser, token), "%s",
               arena_vformat(parser->arena, format, values));
    va_end(values);
    parser->last_error_token = token;
}

const char *suggestion(struct parser *parser, const char *word, const char *const *candidates,
                       int count)
{
    const char *nearest = nearest_spelling(word, candidates, count);
    return nearest ? arena_format(parser->arena, "; did you mean '%s'?", nearest) : "";
}

const char *type_name(struct parser *parser, const struct type *type)
{
    return type_spelling(parser->arena, type, "");
}

void scope_open(struct parser *parser)
{
    struct scope *scope = NEW(parser->arena, struct scope);
    scope->parent = parser->scope;
    parser->scope = scope;
}

void scope_close(struct parser *parser)
{
    parser->scope = parser->scope->parent;
}

bool at_file_scope(const struct parser *parser)
{
    return !parser->scope->parent;
}

struct symbol *scope_find(const struct parser *parser, const char *name)
{
    struct symbol *symbol = NULL;
    for (const struct scope *scope = parser->scope; scope && !symbol; scope = scope->parent)
        symbol = table_get(&scope->names, name);
    return symbol;
}

void scope_add(struct parser *parser, struct symbol *symbol)
{
    const struct symbol *earlier = table_get(&parser->scope->names, symbol->name);
    bool repeats_typedef = earlier && earlier->kind == SYMBOL_TYPEDEF &&
                           symbol->kind == SYMBOL_TYPEDEF &&
                           type_compatible(earlier->type, symbol->type);
    if (earlier && earlier != symbol && !repeats_typedef && earlier->type->kind != TYPE_ERROR) {
        diag_error(parser->diag, symbol->loc, "'%s' is already declared in this scope",
                   symbol->name);
        diag_note(parser->diag, earlier->loc, "it was declared here");
    }
    table_put(parser->arena, &parser->scope->names, symbol->name, symbol);
}

struct symbol *symbol_new(struct parser *parser, enum symbol_kind kind, int token,
                          const struct type *type)
{
    struct symbol *symbol = NEW(parser->arena, struct symbol);
    *symbol = (struct symbol){
        .kind = kind,
        .name = parser->tokens[token].text,
        .type = type,
        .id = ++parser->symbol_count,
        .loc = token_loc(parser, token),
        .token = token,
        .owner = parser->function,
        .in_system_header = parser->tokens[token].in_system_header,
    };
    return symbol;
}
