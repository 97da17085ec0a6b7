#include "analysis/host/header.h"

#include "analysis/host/program.h"
#include "parser/walk.h"

struct header {
    struct arena *arena;
    expr_list expressions;
    symbol_list indices; /* Of the loops so far. */
    bool uses_index;
};

static bool collect(struct expr *expr, void *context)
{
    struct header *header = context;
    VEC_PUSH(header->arena, header->expressions, expr);
    return false;
}

static bool skip_statement(struct stmt *stmt, void *context)
{
    (void)stmt;
    (void)context;
    return false;
}

static bool find_index(struct expr *expr, void *context)
{
    struct header *header = context;
    VEC_EACH (index, header->indices)
        header->uses_index |= expr->kind == EXPR_NAME && expr->symbol == *index;
    return true;
}

static bool note_index(struct expr *expr, void *context)
{
    struct header *header = context;
    const struct expr *target = changed_lvalue(expr);
    if (target && target->kind == EXPR_NAME)
        VEC_PUSH(header->arena, header->indices, target->symbol);
    return true;
}

static void visit_for(struct header *header, const struct stmt *loop,
                      bool (*visit)(struct expr *expr, void *context))
{
    const struct visitor visitor = {.expr = visit, .context = header};
    walk_stmt(&visitor, loop->loop.init);
    walk_expr(&visitor, loop->loop.condition);
    walk_expr(&visitor, loop->loop.step);
}

static void add_clauses(struct header *header, const struct directive *directive)
{
    walk_stmt_children(&(struct visitor){collect, skip_statement, header}, directive->stmt);
    VEC_EACH (map, directive->maps)
        collect(map->item.base, header);
}

expr_list header_expressions(struct arena *arena, const struct directive *directive)
{
    struct header header = {.arena = arena};
    add_clauses(&header, directive);
    const struct stmt *stmt = directive->body;
    for (int levels = directive->collapse; levels > 0 && stmt->kind == STMT_FOR; levels--) {
        visit_for(&header, stmt, find_index);
        if (!header.uses_index)
            visit_for(&header, stmt, collect);
        header.uses_index = false;
        walk_expr(&(struct visitor){.expr = note_index, .context = &header}, stmt->loop.step);
        stmt = stmt_without_braces(stmt->loop.body);
        if (levels == 1 && is_parallel_loop(stmt)) {
            levels += stmt->directive->collapse;
            stmt = stmt->directive->body;
        }
    }
    return header.expressions;
}
