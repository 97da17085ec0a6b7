#include "parser/syntax/error.h"

#include "parser/syntax/grammar.tab.h"
#include "parser/syntax/lookahead.h"

#include <string.h>

/* A name that nothing earlier declares, followed by another name, was meant as a type. */
static bool is_unknown_type(const struct parser *parser, int token)
{
    if (token < 0 || grammar_code(parser, token) != T_NAME)
        return false;
    const struct symbol *symbol = scope_find(parser, parser->tokens[token].text);
    return (!symbol || symbol->token == token) &&
           (grammar_code(parser, token + 1) == T_NAME || word_code(parser, token + 1) == '*');
}

/* What is missing at the end of a line is reported there, not on the next line. */
static struct loc place_of_missing(const struct parser *parser, int token)
{
    if (token == 0)
        return token_loc(parser, token);
    const struct token *previous = &parser->tokens[token - 1];
    struct loc loc = previous->loc;
    if (loc.line == token_loc(parser, token).line && loc.file == token_loc(parser, token).file)
        return token_loc(parser, token);
    if (previous->origin == ORIGIN_WRITTEN)
        loc.column += previous->end - previous->begin;
    return loc;
}

void report_missing(struct parser *parser, int token, const char *wanted)
{
    const char *found = arena_format(parser->arena, "'%s'", parser->tokens[token].text);
    if (ends_input(parser, token))
        found = parser->tokens[token].kind == TOKEN_END ? "the end of the file"
                                                        : "the end of the pragma";
    diag_error(parser->diag, place_of_missing(parser, token), "expected %s before %s", wanted,
               found);
}

void report_syntax_error(struct parser *parser, int at, const char *wanted)
{
    const struct token *token = &parser->tokens[at];
    if (parser->diag->error_count && parser->last_error_token == at - 1)
        return;
    if (token->kind == TOKEN_PRAGMA) {
        error_at(parser, at,
                 parser->function ? "'%s' must stand where a statement can start"
                                  : "'%s' must be inside a function",
                 token->text);
        return;
    }
    if (token->kind == TOKEN_STRAY) {
        error_at(parser, at,
                 strpbrk(token->text, "'\"") ? "this %s is never closed"
                                             : "stray '%s' in the program",
                 token->text);
        return;
    }
    bool starts_declaration = at > 0 && strchr(",;{", token[-1].text[0]);
    int name = starts_declaration ? at : at - 1;
    if (is_unknown_type(parser, name)) {
        error_at(parser, name, "unknown type name '%s'", parser->tokens[name].text);
        return;
    }
    report_missing(parser, at, wanted);
}
