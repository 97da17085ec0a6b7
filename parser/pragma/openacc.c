#include "parser/pragma/openacc.h"

#include "parser/expr/convert.h"
#include "parser/pragma/clause.h"
#include "parser/pragma/list.h"
#include "parser/syntax/error.h"
#include "parser/syntax/feed.h"
#include "parser/syntax/lookahead.h"
#include "parser/walk.h"

struct construct {
    const char *name;
    enum directive_kind kind;
    enum claim inner_claim; /* Said by the compute constructs, which may combine with `loop`. */
};

static const struct construct constructs[] = {
    {"parallel", DIRECTIVE_REGION, CLAIM_INDEPENDENT},
    {"kernels", DIRECTIVE_REGION, CLAIM_UNPROVED},
    {"serial", DIRECTIVE_REGION, CLAIM_SERIAL},
    {"loop", DIRECTIVE_PARALLEL_FOR, CLAIM_UNSAID},
    {"atomic", DIRECTIVE_ATOMIC, CLAIM_UNSAID},
    {"data", DIRECTIVE_REGION, CLAIM_UNSAID},
    {"enter", DIRECTIVE_ALONE, CLAIM_UNSAID},
    {"declare", DIRECTIVE_ALONE, CLAIM_UNSAID},
};

/* The runtime moves data and orders launches by itself, and any function may run on a device. */
static const char ignored_constructs[] =
    "routine exit update host_data wait cache init shutdown set";

static const char data_clauses[] =
    "copy copyin copyout create present no_create deviceptr device_resident link pcopy pcopyin "
    "pcopyout pcreate present_or_copy present_or_copyin present_or_copyout present_or_create";

static const char hints[] = "gang worker vector num_gangs num_workers vector_length async wait "
                            "default device_type dtype self attach data";

/* An item that mesicc cannot read, or has no use for, is left out: no result depends on it. */
static clause_items read_items(struct parser *parser, struct token_range list)
{
    struct diag *diag = parser->diag;
    clause_items items = {0};
    for (struct token_range range; next_item(parser, &list, &range);) {
        struct diag_message unused;
        struct diag trial = {.first_error = &unused};
        struct clause_item item;
        parser->diag = &trial;
        if (read_item(parser, range, &item) && !trial.error_count)
            VEC_PUSH(parser->arena, items, item);
    }
    parser->diag = diag;
    return items;
}

static void read_extents(struct parser *parser, struct directive *directive,
                         struct token_range list)
{
    const clause_items items = read_items(parser, after_modifiers(parser, list));
    VEC_EACH (item, items)
        if (item->length && item->base->type->kind == TYPE_POINTER)
            VEC_PUSH(parser->arena, directive->maps, (struct map_clause){MAP_TOFROM, *item});
}

/* A section of an array stands for all of it. */
static void read_private_items(struct parser *parser, struct directive *directive,
                               clause_items *privates, struct token_range list)
{
    const clause_items items = read_items(parser, list);
    VEC_EACH (item, items) {
        if (!item->symbol)
            continue;
        if (!item->length || item->symbol->type->kind == TYPE_ARRAY) {
            item->lower = item->length = NULL;
            VEC_PUSH(parser->arena, *privates, *item);
        } else if (privates == &directive->privates &&
                   type_is_arithmetic(item->symbol->type->base)) {
            VEC_PUSH(parser->arena, directive->private_sections, *item);
        }
    }
}

static void read_if(struct parser *parser, struct directive *directive, struct token_range inside)
{
    struct expr *condition = as_condition(parser, parse_expression(parser, inside));
    if (condition->kind != EXPR_ERROR && !expr_has_side_effects(condition))
        directive->condition = condition;
}

/* `tile` says of as many loops as it has sizes that they are independent. */
static void read_tile(const struct parser *parser, struct directive *directive,
                      struct token_range list)
{
    int sizes = 0;
    for (struct token_range size; next_item(parser, &list, &size);)
        sizes++;
    directive->collapse = sizes > directive->collapse ? sizes : directive->collapse;
}

static void read_acc_clause(struct parser *parser, struct directive *directive, int name,
                            struct token_range inside)
{
    if (token_is_one_of(parser, name, data_clauses))
        read_extents(parser, directive, inside);
    else if (token_is(parser, name, "seq"))
        directive->claim = CLAIM_SERIAL;
    else if (token_is(parser, name, "auto"))
        directive->claim = CLAIM_UNPROVED;
    else if (token_is(parser, name, "independent"))
        directive->claim = CLAIM_INDEPENDENT;
    else if (token_is(parser, name, "collapse"))
        read_collapse(parser, directive, after_modifiers(parser, inside));
    else if (token_is(parser, name, "tile"))
        read_tile(parser, directive, inside);
    else if (token_is(parser, name, "reduction"))
        read_reduction(parser, directive, inside);
    else if (token_is(parser, name, "private"))
        read_private_items(parser, directive, &directive->privates, inside);
    else if (token_is(parser, name, "firstprivate"))
        read_private_items(parser, directive, &directive->firstprivates, inside);
    else if (token_is(parser, name, "if"))
        read_if(parser, directive, inside);
    else if (directive->kind == DIRECTIVE_ATOMIC && token_is(parser, name, "capture"))
        directive->captures = true;
    else if (directive->kind == DIRECTIVE_ATOMIC &&
             token_is_one_of(parser, name, "read write update"))
        directive->atomic = token_is(parser, name, "read")    ? ATOMIC_READ
                            : token_is(parser, name, "write") ? ATOMIC_WRITE
                                                              : ATOMIC_UPDATE;
    else if (!token_is_one_of(parser, name, hints))
        error_at(parser, name, "unknown clause '%s'", parser->tokens[name].text);
}

static void read_acc_clauses(struct parser *parser, struct directive *directive, int at)
{
    const int end = directive->tokens.last;
    while (at < end && !parser->diag->error_count) {
        const int name = at++;
        if (token_is(parser, name, ","))
            continue;
        /* Some compilers number the axes: `num_gangs[1](n)`. */
        if (token_is(parser, at, "[") && closing_bracket(parser, at) < end)
            at = closing_bracket(parser, at) + 1;
        struct token_range inside = {at, at - 1};
        if (token_is(parser, at, "(")) {
            inside = (struct token_range){at + 1, closing_bracket(parser, at) - 1};
            at = inside.last + 2;
        }
        if (at > end)
            report_missing(parser, end, "')'");
        else
            read_acc_clause(parser, directive, name, inside);
    }
}

static void read_construct(struct parser *parser, struct directive *directive)
{
    int at = directive->tokens.first + 1;
    const struct construct *construct = NULL;
    for (int i = 0; i < COUNT_OF(constructs); i++)
        construct = token_is(parser, at, constructs[i].name) ? &constructs[i] : construct;
    if (!construct) {
        if (!token_is_one_of(parser, at, ignored_constructs))
            error_at(parser, at, "unknown directive '%s'", parser->tokens[at].text);
        return;
    }
    directive->kind = construct->kind;
    directive->inner_claim = construct->inner_claim;
    if (token_is(parser, ++at, "loop") && construct->inner_claim != CLAIM_UNSAID) {
        directive->kind = DIRECTIVE_PARALLEL_FOR;
        at++;
    }
    read_acc_clauses(parser, directive, at);
    if (directive->kind == DIRECTIVE_PARALLEL_FOR &&
        !token_is(parser, token_after(parser, directive->tokens.last), "for")) {
        error_at(parser, directive->tokens.first, "no 'for' loop follows");
        directive->kind = DIRECTIVE_REGION;
    }
}

void read_openacc(struct parser *parser, struct directive *directive)
{
    struct diag *diag = parser->diag;
    struct diag_message fault;
    struct diag trial = {.first_error = &fault};
    directive->kind = DIRECTIVE_ALONE;
    parser->diag = &trial;
    read_construct(parser, directive);
    parser->diag = diag;
    if (!parser->function)
        directive->kind = DIRECTIVE_ALONE;
    if (trial.error_count)
        directive->fault = arena_copy(parser->arena, &fault, sizeof fault);
}
