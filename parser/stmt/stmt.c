#include "parser/stmt/stmt.h"

#include "parser/constant.h"
#include "parser/expr/convert.h"
#include "parser/expr/expr.h"

#include <string.h>

struct stmt *stmt_new(struct parser *parser, enum stmt_kind kind, struct token_range range)
{
    struct stmt *stmt = NEW(parser->arena, struct stmt);
    stmt->kind = kind;
    stmt->tokens = range;
    stmt->loc = token_loc(parser, range.first);
    return stmt;
}

struct stmt *stmt_expression(struct parser *parser, struct expr *expr, struct token_range range)
{
    struct stmt *stmt = stmt_new(parser, expr ? STMT_EXPR : STMT_EMPTY, range);
    stmt->expr = expr ? decay(parser, expr) : NULL;
    return stmt;
}

struct stmt *stmt_return(struct parser *parser, struct expr *expr, struct token_range range)
{
    struct stmt *stmt = stmt_new(parser, STMT_RETURN, range);
    const struct type *result = parser->function ? parser->function->type->base : NULL;
    if (expr && result)
        stmt->expr = result->kind == TYPE_VOID ? convert(parser, expr, result)
                                               : convert_as_if_assigned(parser, expr, result);
    return stmt;
}

/* Where a prefix keeps its statement. Null for anything else. */
static struct stmt **body_of_prefix(struct stmt *stmt)
{
    if (stmt->kind == STMT_DIRECTIVE)
        return &stmt->directive->body;
    if (stmt->kind == STMT_LABEL)
        return &stmt->label.body;
    return stmt->kind == STMT_CASE ? &stmt->option.body : NULL;
}

struct stmt *stmt_attach(struct parser *parser, struct stmt *prefix, struct stmt *body)
{
    if (prefix->kind == STMT_DIRECTIVE && prefix->directive->kind == DIRECTIVE_ATOMIC &&
        prefix->directive->standard == STANDARD_MC && (!body || body->kind == STMT_DIRECTIVE))
        diag_error(parser->diag, prefix->loc,
                   "'#pragma mc atomic' must be followed by the statement to make atomic");
    if (!body)
        body = stmt_new(parser, STMT_EMPTY,
                        (struct token_range){prefix->tokens.last, prefix->tokens.last});
    *body_of_prefix(prefix) = body;
    prefix->tokens.last = body->tokens.last;
    return prefix;
}

static bool stands_alone(const struct stmt *stmt)
{
    return stmt->kind == STMT_DIRECTIVE && stmt->directive->kind == DIRECTIVE_ALONE;
}

/* Labels in a row stay side by side, so that a long run of cases makes no deep tree. */
static bool can_follow(const struct stmt *prefix, const struct stmt *next)
{
    return next->kind != STMT_DECLARATION && !(stmt_is_label(prefix) && stmt_is_label(next));
}

struct stmt *stmt_block(struct parser *parser, stmt_list items, struct token_range range)
{
    /* From the end, the items already joined gather at `first`. */
    int first = items.count;
    for (int i = items.count - 1; i >= 0; i--) {
        struct stmt *item = items.items[i];
        if (body_of_prefix(item) && !stands_alone(item)) {
            bool joins = first < items.count && can_follow(item, items.items[first]);
            stmt_attach(parser, item, joins ? items.items[first++] : NULL);
        }
        items.items[--first] = item;
    }
    struct stmt *block = stmt_new(parser, STMT_BLOCK, range);
    if (items.count)
        block->block = (stmt_list){items.items + first, items.count - first, items.count - first};
    return block;
}

struct stmt *stmt_if(struct parser *parser, struct expr *condition, struct stmt *then,
                     struct stmt *otherwise, struct token_range range)
{
    struct stmt *stmt = stmt_new(parser, STMT_IF, range);
    stmt->branch.condition = as_condition(parser, condition);
    stmt->branch.then = then;
    stmt->branch.otherwise = otherwise;
    return stmt;
}

struct stmt *stmt_switch(struct parser *parser, struct expr *value, struct stmt *body,
                         struct token_range range)
{
    if (value->kind != EXPR_ERROR && !type_is_integer(value->type))
        value = expr_refuse(parser, value->tokens.first, value->tokens,
                            "a switch needs an integer, not '%s'", type_name(parser, value->type));
    struct stmt *stmt = stmt_new(parser, STMT_SWITCH, range);
    stmt->choice.value = promote(parser, value);
    stmt->choice.body = body;
    return stmt;
}

struct stmt *stmt_loop(struct parser *parser, enum stmt_kind kind, struct expr *condition,
                       struct stmt *body, struct token_range range)
{
    struct stmt *stmt = stmt_new(parser, kind, range);
    stmt->loop.condition = condition ? as_condition(parser, condition) : NULL;
    stmt->loop.body = body;
    return stmt;
}

struct stmt *stmt_for(struct parser *parser, struct stmt *init, struct expr *condition,
                      struct expr *step, struct stmt *body, struct token_range range)
{
    struct stmt *stmt = stmt_loop(parser, STMT_FOR, condition, body, range);
    stmt->loop.init = init;
    stmt->loop.step = step ? decay(parser, step) : NULL;
    return stmt;
}

/* A label's name is also its identity: each `__label__` makes a copy at another address. */
void declare_local_label(struct parser *parser, int name)
{
    const char *text = parser->tokens[name].text;
    table_put(parser->arena, &parser->scope->local_labels, text,
              arena_strndup(parser->arena, text, strlen(text)));
}

static const char *label_name(const struct parser *parser, int name)
{
    const char *text = parser->tokens[name].text;
    for (const struct scope *scope = parser->scope; scope; scope = scope->parent) {
        const char *local = table_get(&scope->local_labels, text);
        if (local)
            return local;
    }
    return text;
}

struct stmt *stmt_label(struct parser *parser, int name, struct token_range range)
{
    struct stmt *stmt = stmt_new(parser, STMT_LABEL, range);
    stmt->label.name = label_name(parser, name);
    if (table_get(&parser->labels, stmt->label.name))
        error_at(parser, name, "the label '%s' is already defined", stmt->label.name);
    table_put(parser->arena, &parser->labels, stmt->label.name, stmt);
    return stmt;
}

struct stmt *stmt_goto(struct parser *parser, int name, struct token_range range)
{
    struct stmt *stmt = stmt_new(parser, STMT_GOTO, range);
    stmt->jump.name = label_name(parser, name);
    return stmt;
}

struct expr *expr_label_address(struct parser *parser, struct token_range range)
{
    if (!parser->function)
        return expr_refuse(parser, range.first, range, "there are no labels outside a function");
    struct expr *expr = expr_new(parser, EXPR_LABEL_ADDRESS,
                                 type_pointer(parser->arena, type_basic(TYPE_VOID)), range);
    expr->label.name = label_name(parser, range.last);
    return expr;
}

struct stmt *stmt_computed_goto(struct parser *parser, struct expr *address,
                                struct token_range range)
{
    struct stmt *stmt = stmt_new(parser, STMT_COMPUTED_GOTO, range);
    stmt->expr = decay(parser, address);
    return stmt;
}

static int64_t case_value(struct parser *parser, const struct expr *expr)
{
    int64_t value = 0;
    if (!const_int(expr, &value) && expr->kind != EXPR_ERROR)
        error_at(parser, expr->tokens.first, "a case needs an integer constant");
    return value;
}

struct stmt *stmt_case(struct parser *parser, const struct expr *low, const struct expr *high,
                       struct token_range range)
{
    struct stmt *stmt = stmt_new(parser, STMT_CASE, range);
    stmt->option.is_default = !low;
    if (low) {
        stmt->option.low = case_value(parser, low);
        stmt->option.high = high == low ? stmt->option.low : case_value(parser, high);
    }
    return stmt;
}

struct stmt *stmt_asm(struct parser *parser, expr_list outputs, expr_list inputs, stmt_list jumps)
{
    struct stmt *stmt = stmt_new(parser, STMT_ASM, (struct token_range){0});
    VEC_EACH (input, inputs)
        *input = decay(parser, *input);
    stmt->assembly.outputs = outputs;
    stmt->assembly.inputs = inputs;
    stmt->assembly.jumps = jumps;
    return stmt;
}
