#include "parser/pragma/list.h"

#include "parser/constant.h"
#include "parser/expr/expr.h"
#include "parser/syntax/feed.h"
#include "parser/syntax/lookahead.h"
#include "support/text.h"

int find_word(struct parser *parser, int token, const char *const *words, int count,
              const char *what)
{
    struct text choices = {.arena = parser->arena};
    for (int i = 0; i < count; i++) {
        if (token_is(parser, token, words[i]))
            return i;
        text_print(&choices, "%s%s", i == 0 ? "; use " : i < count - 1 ? ", " : " or ", words[i]);
    }
    const char *text = parser->tokens[token].text,
               *nearest = suggestion(parser, text, words, count);
    error_at(parser, token, "unknown %s '%s'%s", what, text,
             *nearest ? nearest : text_string(&choices));
    return -1;
}

int find_separator(const struct parser *parser, struct token_range range, const char *separator)
{
    int open_conditionals = 0;
    for (int at = range.first; at <= range.last; at++) {
        if (!open_conditionals && token_is(parser, at, separator))
            return at;
        open_conditionals +=
            token_is(parser, at, "?") - (open_conditionals && token_is(parser, at, ":"));
        if (token_is(parser, at, "(") || token_is(parser, at, "[") || token_is(parser, at, "{"))
            at = closing_bracket(parser, at);
    }
    return range.last + 1;
}

bool next_item(const struct parser *parser, struct token_range *list, struct token_range *item)
{
    if (list->first > list->last + 1)
        return false;
    *item = (struct token_range){list->first, find_separator(parser, *list, ",") - 1};
    list->first = item->last + 2;
    return true;
}

struct token_range after_modifiers(const struct parser *parser, struct token_range inside)
{
    int colon = find_separator(parser, inside, ":");
    return colon <= inside.last ? (struct token_range){colon + 1, inside.last} : inside;
}

struct expr *read_integer(struct parser *parser, struct token_range range, const char *what)
{
    struct expr *expr = parse_expression(parser, range);
    if (expr->kind == EXPR_ERROR || type_is_integer(expr->type))
        return expr;
    return expr_refuse(parser, range.first, range, "%s must be an integer, not '%s'", what,
                       type_name(parser, expr->type));
}

int find_section(const struct parser *parser, struct token_range item)
{
    for (;;) {
        int open = find_separator(parser, item, "[");
        if (open > item.last)
            return open;
        struct token_range inside = {open + 1, closing_bracket(parser, open) - 1};
        if (find_separator(parser, inside, ":") <= inside.last)
            return open;
        item.first = inside.last + 2;
    }
}

/* Reads the `[lower:length]` at `open`, which divides a value of this type. An array that is
 * taken whole, as in `a[:]`, leaves the item without a section. */
static bool read_section(struct parser *parser, struct clause_item *item, const struct type *type,
                         int open)
{
    int close = closing_bracket(parser, open);
    int colon = find_separator(parser, (struct token_range){open + 1, close - 1}, ":");
    const char *base = range_text(parser, (struct token_range){item->tokens.first, open - 1});
    if (type->kind != TYPE_POINTER && type->kind != TYPE_ARRAY) {
        error_at(parser, open, "'%s' is not an array or a pointer, so it has no sections", base);
        return false;
    }
    if (close == open + 2 && colon < close && type->kind == TYPE_ARRAY && type_is_complete(type))
        return true;
    if (colon + 1 >= close) {
        error_at(parser, close, "the section needs a length: write '%s[first:count]'", base);
        return false;
    }
    if (colon > open + 1)
        item->lower =
            read_integer(parser, (struct token_range){open + 1, colon - 1}, "a section's start");
    item->length =
        read_integer(parser, (struct token_range){colon + 1, close - 1}, "a section's length");
    int64_t length;
    if (const_int(item->length, &length) && length < 0)
        error_at(parser, colon + 1, "a section's length cannot be negative");
    return true;
}

/* In `a[0:n][0:m]` only the first section is kept: whole rows hold all that the others name. */
static bool read_sections(struct parser *parser, struct clause_item *item, int open)
{
    struct clause_item row = *item, *into = item;
    for (const struct type *type = item->base->type; open <= item->tokens.last; type = type->base) {
        if (!token_is(parser, open, "[")) {
            error_at(parser, open, "only another section can follow a section");
            return false;
        }
        if (!read_section(parser, into, type, open))
            return false;
        into = &row;
        open = closing_bracket(parser, open) + 1;
    }
    return true;
}

bool read_item(struct parser *parser, struct token_range range, struct clause_item *item)
{
    int open = find_section(parser, range);
    *item = (struct clause_item){.loc = token_loc(parser, range.first), .tokens = range};
    item->base = parse_expression(parser, (struct token_range){range.first, open - 1});
    if (item->base->kind == EXPR_NAME && item->base->symbol->kind == SYMBOL_VARIABLE)
        item->symbol = item->base->symbol;
    return item->base->kind != EXPR_ERROR && read_sections(parser, item, open);
}
