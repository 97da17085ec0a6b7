#include "parser/feed.h"

#include "parser/expr.h"
#include "parser/grammar.tab.h"
#include "parser/word.h"

#include <string.h>

/* Each run of the grammar keeps its stack on ours. */
enum { DEEPEST_PARSE = 32 };

static int code_at(const struct parser *parser, int token)
{
    return parser->words[token] ? parser->words[token]->code : 0;
}

static bool ends_input(const struct parser *parser, int token)
{
    return parser->tokens[token].kind == TOKEN_END ||
           parser->tokens[token].kind == TOKEN_PRAGMA_END;
}

static int pragma_end(const struct parser *parser, int token)
{
    while (parser->tokens[token].kind != TOKEN_PRAGMA_END)
        token++;
    return token;
}

int closing_bracket(const struct parser *parser, int open)
{
    int at = open;
    for (int depth = 0; !ends_input(parser, at); at++) {
        if (parser->tokens[at].kind == TOKEN_PRAGMA)
            at = pragma_end(parser, at);
        int code = code_at(parser, at);
        depth += (code == '(' || code == '[' || code == '{') -
                 (code == ')' || code == ']' || code == '}');
        if (depth == 0)
            break;
    }
    return at;
}

int attribute_end(const struct parser *parser, int token)
{
    int code = code_at(parser, token), end;
    if (code == T_ATTRIBUTE && code_at(parser, token + 1) == '(')
        end = closing_bracket(parser, token + 1);
    else if (code == '[' && code_at(parser, token + 1) == '[')
        end = closing_bracket(parser, token);
    else
        return -1;
    return ends_input(parser, end) ? -1 : end;
}

int token_after(const struct parser *parser, int token)
{
    for (token++;; token++) {
        int end = attribute_end(parser, token);
        if (end >= 0)
            token = end;
        else if (code_at(parser, token) != T_EXTENSION)
            return token;
    }
}

static int classify(const struct parser *parser, int token)
{
    int code = code_at(parser, token);
    if (code == T_QUALIFIER && parser->words[token]->value == QUALIFIER_ATOMIC &&
        code_at(parser, token + 1) == '(')
        return T_ATOMIC;
    if (code)
        return code;
    switch (parser->tokens[token].kind) {
    case TOKEN_NAME: {
        const struct symbol *symbol = scope_find(parser, parser->tokens[token].text);
        return symbol && symbol->kind == SYMBOL_TYPEDEF ? T_TYPE_NAME : T_NAME;
    }
    case TOKEN_NUMBER:
        return T_NUMBER;
    case TOKEN_CHARACTER:
        return T_CHARACTER;
    case TOKEN_STRING:
        return T_STRING;
    case TOKEN_PRAGMA:
        return T_PRAGMA;
    default:
        return T_GRAMMAR_UNDEF;
    }
}

int feed_next(union GRAMMAR_STYPE *value, struct token_range *range, struct feed *feed)
{
    const struct parser *parser = feed->parser;
    if (feed->goal) {
        int goal = feed->goal;
        feed->goal = 0;
        *range = (struct token_range){feed->next, feed->next - 1};
        return goal;
    }
    if (parser->skipped_body && feed->current == parser->skipped_body)
        feed->next = closing_bracket(parser, feed->current);

    int token = token_after(parser, feed->next - 1);
    feed->current = token < feed->limit ? token : feed->limit;
    *range = (struct token_range){feed->next, feed->current};
    if (token >= feed->limit)
        return T_YYEOF;
    if (parser->tokens[token].kind == TOKEN_PRAGMA)
        *range = (struct token_range){token, pragma_end(parser, token)};
    feed->next = range->last + 1;
    value->number = parser->words[token] ? parser->words[token]->value : 0;
    return classify(parser, token);
}

int feed_reclassify(const struct feed *feed, int code)
{
    return code == T_NAME || code == T_TYPE_NAME ? classify(feed->parser, feed->current) : code;
}

/* A name that nothing earlier declares, followed by another name, was meant as a type. */
static bool is_unknown_type(const struct parser *parser, int token)
{
    if (token < 0 || classify(parser, token) != T_NAME)
        return false;
    const struct symbol *symbol = scope_find(parser, parser->tokens[token].text);
    return (!symbol || symbol->token == token) &&
           (classify(parser, token + 1) == T_NAME || code_at(parser, token + 1) == '*');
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

void feed_syntax_error(struct parser *parser, const struct feed *feed, const char *wanted)
{
    int at = feed->current;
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

void parse_tokens(struct parser *parser)
{
    int count = parser->unit->tokens.count;
    parser->words = find_words(parser->arena, &parser->unit->tokens, &parser->dialect);
    parser->attribute_taken = NEW_ARRAY(parser->arena, bool, count);
    grammar_parse(parser,
                  &(struct feed){.parser = parser, .goal = T_GOAL_UNIT, .limit = count - 1});
}

struct expr *parse_expression(struct parser *parser, struct token_range range)
{
    struct feed feed = {
        .parser = parser, .goal = T_GOAL_EXPRESSION, .next = range.first, .limit = range.last + 1};
    struct scope *scope = parser->scope;
    if (++parser->nested_parses > DEEPEST_PARSE)
        error_at(parser, range.first, "attributes and pragmas are nested too deeply here");
    else if (grammar_parse(parser, &feed) != 0)
        feed.result = NULL;
    parser->nested_parses--;
    parser->scope = scope;
    return feed.result ? feed.result : expr_error(parser, range);
}
