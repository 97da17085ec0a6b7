#include "parser/syntax/feed.h"

#include "parser/expr/expr.h"
#include "parser/syntax/grammar.tab.h"
#include "parser/syntax/lookahead.h"
#include "parser/syntax/word.h"

/* A pragma or an attribute runs the grammar again, and each run takes much of the C stack. */
enum { DEEPEST_PARSE = 32 };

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
        *range = (struct token_range){token, pragma_end(parser->tokens, token)};
    feed->next = range->last + 1;
    value->number = parser->words[token] ? parser->words[token]->value : 0;
    return grammar_code(parser, token);
}

int feed_reclassify(const struct feed *feed, int code)
{
    return code == T_NAME || code == T_TYPE_NAME ? grammar_code(feed->parser, feed->current) : code;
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
