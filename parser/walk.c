#include "parser/walk.h"

#include "parser/directive.h"

void walk_expr(const struct visitor *visitor, const struct expr *expr)
{
    if (expr && (!visitor->expr || visitor->expr((struct expr *)expr, visitor->context)))
        walk_expr_children(visitor, expr);
}

void walk_stmt(const struct visitor *visitor, const struct stmt *stmt)
{
    if (stmt && (!visitor->stmt || visitor->stmt((struct stmt *)stmt, visitor->context)))
        walk_stmt_children(visitor, stmt);
}

void walk_initializer(const struct visitor *visitor, const struct initializer *initializer)
{
    if (!initializer)
        return;
    VEC_EACH (item, initializer->items)
        if (!item->is_repeat)
            walk_expr(visitor, item->value);
}

static void walk_exprs(const struct visitor *visitor, expr_list exprs)
{
    VEC_EACH (expr, exprs)
        walk_expr(visitor, *expr);
}

static void walk_stmts(const struct visitor *visitor, stmt_list stmts)
{
    VEC_EACH (stmt, stmts)
        walk_stmt(visitor, *stmt);
}

/* A length that came through a typedef, or from the type of an operand, was evaluated there. */
static void walk_lengths(const struct visitor *visitor, const struct type *type, int first,
                         int last)
{
    for (; type; type = type->base) {
        const struct expr *length = type->length_expr;
        if (length && length->tokens.first >= first && length->tokens.last <= last)
            walk_expr(visitor, length);
    }
}

void walk_expr_children(const struct visitor *visitor, const struct expr *expr)
{
    switch (expr->kind) {
    case EXPR_ERROR:
    case EXPR_INTEGER:
    case EXPR_FLOATING:
    case EXPR_STRING:
    case EXPR_NAME:
    case EXPR_LABEL_ADDRESS:
        break;
    case EXPR_ADDRESS:
    case EXPR_DEREF:
    case EXPR_VA_ARG:
        walk_expr(visitor, expr->operand);
        break;
    case EXPR_INDEX:
        walk_expr(visitor, expr->index.base);
        walk_expr(visitor, expr->index.index);
        break;
    case EXPR_MEMBER:
        walk_expr(visitor, expr->member.base);
        break;
    case EXPR_UNARY:
        walk_expr(visitor, expr->unary.operand);
        break;
    case EXPR_BINARY:
    case EXPR_COMMA:
        walk_expr(visitor, expr->binary.left);
        walk_expr(visitor, expr->binary.right);
        break;
    case EXPR_ASSIGN:
        walk_expr(visitor, expr->assign.target);
        walk_expr(visitor, expr->assign.value);
        break;
    case EXPR_INCREMENT:
        walk_expr(visitor, expr->increment.target);
        break;
    case EXPR_CONDITIONAL:
        walk_expr(visitor, expr->conditional.condition);
        walk_expr(visitor, expr->conditional.then);
        walk_expr(visitor, expr->conditional.otherwise);
        break;
    case EXPR_CAST:
        walk_lengths(visitor, expr->type, expr->tokens.first, expr->cast.operand->tokens.first - 1);
        walk_expr(visitor, expr->cast.operand);
        break;
    case EXPR_CALL:
        walk_expr(visitor, expr->call.callee);
        walk_exprs(visitor, expr->call.arguments);
        break;
    case EXPR_SIZEOF:
        if (!expr->size_of.operand)
            walk_lengths(visitor, expr->size_of.type, expr->tokens.first, expr->tokens.last);
        walk_expr(visitor, expr->size_of.operand);
        break;
    case EXPR_COMPOUND_LITERAL:
        walk_lengths(visitor, expr->type, expr->tokens.first,
                     expr->literal.initializer->tokens.first);
        walk_initializer(visitor, expr->literal.initializer);
        break;
    case EXPR_STATEMENT:
        walk_stmt(visitor, expr->block);
        break;
    }
}

static void walk_declaration(const struct visitor *visitor, const struct stmt *stmt)
{
    int first = stmt->tokens.first;
    VEC_EACH (each, stmt->declared) {
        const struct symbol *symbol = *each;
        if (symbol->declaration != stmt)
            continue;
        const struct initializer *initializer = symbol->initializer;
        walk_lengths(visitor, symbol->type, first,
                     initializer ? initializer->tokens.first - 1 : stmt->tokens.last);
        walk_initializer(visitor, initializer);
        first = symbol->token; /* What the declarators share has been seen. */
    }
}

static void walk_section(const struct visitor *visitor, const struct clause_item *item)
{
    walk_expr(visitor, item->lower);
    walk_expr(visitor, item->length);
}

static void walk_directive(const struct visitor *visitor, const struct directive *directive)
{
    walk_expr(visitor, directive->condition);
    for (int i = 0; i < directive->block_count; i++)
        walk_expr(visitor, directive->block[i]);
    VEC_EACH (reduction, directive->reductions)
        walk_section(visitor, &reduction->item);
    VEC_EACH (map, directive->maps)
        walk_section(visitor, &map->item);
    walk_stmt(visitor, directive->body);
}

void walk_stmt_children(const struct visitor *visitor, const struct stmt *stmt)
{
    switch (stmt->kind) {
    case STMT_EMPTY:
    case STMT_GOTO:
    case STMT_BREAK:
    case STMT_CONTINUE:
        break;
    case STMT_EXPR:
    case STMT_COMPUTED_GOTO:
    case STMT_RETURN:
        walk_expr(visitor, stmt->expr);
        break;
    case STMT_DECLARATION:
        walk_declaration(visitor, stmt);
        break;
    case STMT_BLOCK:
        walk_stmts(visitor, stmt->block);
        break;
    case STMT_IF:
        walk_expr(visitor, stmt->branch.condition);
        walk_stmt(visitor, stmt->branch.then);
        walk_stmt(visitor, stmt->branch.otherwise);
        break;
    case STMT_SWITCH:
        walk_expr(visitor, stmt->choice.value);
        walk_stmt(visitor, stmt->choice.body);
        break;
    case STMT_CASE:
        walk_stmt(visitor, stmt->option.body);
        break;
    case STMT_DO:
        walk_stmt(visitor, stmt->loop.body);
        walk_expr(visitor, stmt->loop.condition);
        break;
    case STMT_WHILE:
    case STMT_FOR:
        walk_stmt(visitor, stmt->loop.init);
        walk_expr(visitor, stmt->loop.condition);
        walk_expr(visitor, stmt->loop.step);
        walk_stmt(visitor, stmt->loop.body);
        break;
    case STMT_LABEL:
        walk_stmt(visitor, stmt->label.body);
        break;
    case STMT_ASM:
        walk_exprs(visitor, stmt->assembly.outputs);
        walk_exprs(visitor, stmt->assembly.inputs);
        walk_stmts(visitor, stmt->assembly.jumps);
        break;
    case STMT_DIRECTIVE:
        walk_directive(visitor, stmt->directive);
        break;
    }
}

struct search {
    expr_test *expr;
    stmt_test *stmt;
    bool found;
};

static bool search_expr(struct expr *expr, void *context)
{
    struct search *search = context;
    search->found = search->found || (search->expr && search->expr(expr));
    return !search->found;
}

static bool search_stmt(struct stmt *stmt, void *context)
{
    struct search *search = context;
    search->found = search->found || (search->stmt && search->stmt(stmt));
    return !search->found;
}

bool expr_holds(const struct expr *expr, expr_test *test)
{
    struct search search = {.expr = test};
    walk_expr(&(struct visitor){search_expr, search_stmt, &search}, expr);
    return search.found;
}

bool stmt_holds(const struct stmt *stmt, stmt_test *test)
{
    struct search search = {.stmt = test};
    walk_stmt(&(struct visitor){search_expr, search_stmt, &search}, stmt);
    return search.found;
}

bool stmt_holds_expr(const struct stmt *stmt, expr_test *test)
{
    struct search search = {.expr = test};
    walk_stmt(&(struct visitor){search_expr, search_stmt, &search}, stmt);
    return search.found;
}

static bool is_side_effect(const struct expr *expr)
{
    return expr->kind == EXPR_ASSIGN || expr->kind == EXPR_INCREMENT || expr->kind == EXPR_CALL ||
           expr->kind == EXPR_STATEMENT || expr->kind == EXPR_VA_ARG ||
           (expr->type->qualifiers & QUALIFIER_VOLATILE) != 0;
}

bool expr_has_side_effects(const struct expr *expr)
{
    return expr_holds(expr, is_side_effect);
}
