#include "parser/clause.h"

#include "parser/constant.h"
#include "parser/convert.h"
#include "parser/expr.h"
#include "parser/feed.h"
#include "support/text.h"

#include <limits.h>

enum clause {
    /* A pragma has each of these once at most. */
    CLAUSE_COLLAPSE,
    CLAUSE_BLOCK,
    CLAUSE_IF,
    CLAUSE_DEVICE,
    /* These hold lists. */
    CLAUSE_MAP,
    CLAUSE_REDUCTION,
    CLAUSE_PRIVATE,
    CLAUSE_FIRSTPRIVATE,
    CLAUSE_LASTPRIVATE,
};

static const char *const clause_names[] = {
    "collapse",  "block",   "if",           "device",      "map",
    "reduction", "private", "firstprivate", "lastprivate",
};
static const char *const reduction_names[] = {"+", "-", "*", "min", "max",
                                              "&", "|", "^", "&&",  "||"};
static const char *const direction_names[] = {"to", "from", "tofrom"};
static const char *const device_names[] = {"any", "cpu", "gpu"};

const char *reduction_spelling(enum reduction_op op)
{
    return reduction_names[op];
}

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

static struct expr *read_integer(struct parser *parser, struct token_range range, const char *what)
{
    struct expr *expr = parse_expression(parser, range);
    if (expr->kind == EXPR_ERROR || type_is_integer(expr->type))
        return expr;
    return expr_refuse(parser, range.first, range, "%s must be an integer, not '%s'", what,
                       type_name(parser, expr->type));
}

void read_collapse(struct parser *parser, struct directive *directive, struct token_range range)
{
    const struct expr *expr = read_integer(parser, range, "the number of loops");
    int64_t count;
    if (const_int(expr, &count) && count >= 1 && count <= INT_MAX)
        directive->collapse = (int)count;
    else if (expr->kind != EXPR_ERROR)
        error_at(parser, range.first, "'collapse' needs a constant number of loops, 1 or more");
}

static void read_block(struct parser *parser, struct directive *directive, struct token_range list)
{
    for (struct token_range item; next_item(parser, &list, &item);) {
        if (directive->block_count == COUNT_OF(directive->block)) {
            error_at(parser, item.first, "'block' takes three sizes at most");
            return;
        }
        struct expr *size = read_integer(parser, item, "a block size");
        int64_t value;
        if (const_int(size, &value) && value < 1)
            error_at(parser, item.first, "a block size must be 1 or more");
        directive->block[directive->block_count++] = size;
    }
}

/* OpenMP's `if(parallel: condition)` means the same. */
static void read_condition(struct parser *parser, struct directive *directive,
                           struct token_range range)
{
    if (token_is(parser, range.first, "parallel") && token_is(parser, range.first + 1, ":"))
        range.first += 2;
    directive->condition = as_condition(parser, parse_expression(parser, range));
}

static void read_device(struct parser *parser, struct directive *directive,
                        struct token_range range)
{
    if (range.first != range.last)
        error_at(parser, range.first, "'device' takes one of cpu, gpu and any");
    else
        directive->device = DEVICE_ANY + find_word(parser, range.first, device_names,
                                                   COUNT_OF(device_names), "device");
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
    const char *base = tokens_text(parser->arena, &parser->unit->tokens,
                                   (struct token_range){item->tokens.first, open - 1});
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

bool clause_lists(clause_items items, const struct symbol *symbol)
{
    VEC_EACH (item, items)
        if (item->symbol == symbol)
            return true;
    return false;
}

/* The clause that already says how the variable is shared, or -1. */
static int conflicting_clause(const struct directive *directive, enum clause clause,
                              const struct symbol *symbol)
{
    VEC_EACH (reduction, directive->reductions)
        if (reduction->item.symbol == symbol)
            return CLAUSE_REDUCTION;
    if (clause != CLAUSE_LASTPRIVATE && clause_lists(directive->firstprivates, symbol))
        return CLAUSE_FIRSTPRIVATE;
    if (clause != CLAUSE_FIRSTPRIVATE && clause_lists(directive->lastprivates, symbol))
        return CLAUSE_LASTPRIVATE;
    return clause_lists(directive->privates, symbol) ? CLAUSE_PRIVATE : -1;
}

static bool read_variable(struct parser *parser, const struct directive *directive,
                          enum clause clause, struct token_range range, struct clause_item *item)
{
    if (!read_item(parser, range, item))
        return false;
    if (!item->symbol || (item->length && clause != CLAUSE_REDUCTION)) {
        error_at(parser, range.first, "'%s' takes the names of variables%s, and '%s' is not one",
                 clause_names[clause], clause == CLAUSE_REDUCTION ? " or sections like h[0:n]" : "",
                 tokens_text(parser->arena, &parser->unit->tokens, range));
        return false;
    }
    int other = conflicting_clause(directive, clause, item->symbol);
    if (other >= 0)
        error_at(parser, range.first, "'%s' is already in a '%s' clause", item->symbol->name,
                 clause_names[other]);
    return other < 0;
}

static void read_privates(struct parser *parser, struct directive *directive, enum clause clause,
                          struct token_range list)
{
    clause_items *items = clause == CLAUSE_PRIVATE        ? &directive->privates
                          : clause == CLAUSE_FIRSTPRIVATE ? &directive->firstprivates
                                                          : &directive->lastprivates;
    struct clause_item item;
    for (struct token_range range; next_item(parser, &list, &range);)
        if (read_variable(parser, directive, clause, range, &item))
            VEC_PUSH(parser->arena, *items, item);
}

void read_reduction(struct parser *parser, struct directive *directive, struct token_range list)
{
    if (list.first > list.last || !token_is(parser, list.first + 1, ":")) {
        error_at(parser, list.first,
                 "a reduction starts with its operator, as in 'reduction(+: sum)'");
        return;
    }
    int op = find_word(parser, list.first, reduction_names, COUNT_OF(reduction_names),
                       "reduction operator");
    list.first += 2;
    struct clause_item item;
    for (struct token_range range; op >= 0 && next_item(parser, &list, &range);)
        if (read_variable(parser, directive, CLAUSE_REDUCTION, range, &item))
            VEC_PUSH(parser->arena, directive->reductions, (struct reduction_clause){op, item});
}

static void read_map(struct parser *parser, struct directive *directive, struct token_range list)
{
    enum map_direction direction = MAP_TOFROM;
    if (token_is(parser, list.first + 1, ":")) {
        int word = find_word(parser, list.first, direction_names, COUNT_OF(direction_names),
                             "map direction");
        direction = word < 0 ? MAP_TOFROM : MAP_TO + word;
        list.first += 2;
    }
    struct clause_item item;
    for (struct token_range range; next_item(parser, &list, &range);) {
        if (!read_item(parser, range, &item))
            continue;
        const char *base = expr_text(parser->unit, item.base);
        if (!item.length && item.base->type->kind == TYPE_POINTER)
            error_at(parser, range.first, "'%s' is a pointer: give its extent, as in '%s[0:n]'",
                     base, base);
        else if (!item.length && !expr_is_lvalue(item.base))
            error_at(parser, range.first, "'map' takes variables and sections, and '%s' is neither",
                     base);
        else
            VEC_PUSH(parser->arena, directive->maps, (struct map_clause){direction, item});
    }
}

static void read_clause(struct parser *parser, struct directive *directive, enum clause clause,
                        struct token_range inside)
{
    struct loc loc = token_loc(parser, inside.first - 2);
    switch (clause) {
    case CLAUSE_COLLAPSE:
        directive->collapse_loc = loc;
        read_collapse(parser, directive, inside);
        break;
    case CLAUSE_BLOCK:
        read_block(parser, directive, inside);
        break;
    case CLAUSE_IF:
        read_condition(parser, directive, inside);
        break;
    case CLAUSE_DEVICE:
        directive->device_loc = loc;
        read_device(parser, directive, inside);
        break;
    case CLAUSE_MAP:
        read_map(parser, directive, inside);
        break;
    case CLAUSE_REDUCTION:
        read_reduction(parser, directive, inside);
        break;
    default:
        read_privates(parser, directive, clause, inside);
    }
}

void read_loop_clauses(struct parser *parser, struct directive *directive, int token)
{
    unsigned seen = 0;
    for (; token < directive->tokens.last; token++) {
        if (token_is(parser, token, ","))
            continue;
        int clause = find_word(parser, token, clause_names, COUNT_OF(clause_names), "clause");
        if (clause < 0)
            return;
        if (clause < CLAUSE_MAP && (seen & 1U << clause)) {
            error_at(parser, token, "the pragma already has a '%s' clause", clause_names[clause]);
            return;
        }
        seen |= 1U << clause;
        bool opens = token_is(parser, token + 1, "(");
        int close = opens ? closing_bracket(parser, token + 1) : token + 1;
        if (!opens || !token_is(parser, close, ")")) {
            report_missing(parser, close, opens ? "')'" : "'('");
            return;
        }
        read_clause(parser, directive, clause, (struct token_range){token + 2, close - 1});
        token = close;
    }
}
