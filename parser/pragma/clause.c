#include "parser/pragma/clause.h"

#include "parser/constant.h"
#include "parser/expr/convert.h"
#include "parser/expr/expr.h"
#include "parser/pragma/list.h"
#include "parser/syntax/error.h"
#include "parser/syntax/feed.h"
#include "parser/syntax/lookahead.h"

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
static const char *const direction_names[] = {"to", "from", "tofrom"};
static const char *const device_names[] = {"any", "cpu", "gpu"};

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
                 range_text(parser, range));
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
    const char *operators[REDUCE_OR + 1];
    for (int i = 0; i < COUNT_OF(operators); i++)
        operators[i] = reduction_spelling(i);
    int op = find_word(parser, list.first, operators, COUNT_OF(operators), "reduction operator");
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
