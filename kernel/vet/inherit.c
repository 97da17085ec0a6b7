/* A clause on a construct holds for the loops inside. Each launch evaluates it anew, so it is
 * handed on only if it would still give the value that it had. */
#include "kernel/vet/candidate.h"

#include "analysis/nest/syntax.h"
#include "parser/walk.h"

struct constancy {
    const struct stmt *scope;
    int since; /* The construct's last token. */
    const struct symbol *symbol;
    bool holds;
};

static bool spot_change(struct stmt *stmt, void *context)
{
    struct constancy *check = context;
    if (stmt->tokens.last <= check->since)
        return false;
    if (stmt->tokens.first > check->since && stmt->parent == check->scope)
        check->holds &= !stmt_may_change(stmt, check->symbol);
    if (stmt->kind == STMT_DECLARATION)
        VEC_EACH (declared, stmt->declared)
            check->holds &= (*declared)->name != check->symbol->name;
    return check->holds;
}

static bool check_name(struct expr *expr, void *context)
{
    struct constancy *check = context;
    if (expr->kind == EXPR_NAME) {
        check->symbol = expr->symbol;
        walk_stmt(&(struct visitor){.stmt = spot_change, .context = check}, check->scope);
    }
    return check->holds;
}

static bool keeps_value(const struct expr *expr, const struct directive *from,
                        const struct stmt *scope)
{
    struct constancy check = {.scope = scope, .since = from->tokens.last, .holds = true};
    walk_expr(&(struct visitor){.expr = check_name, .context = &check}, expr);
    return check.holds && !(expr && expr_has_side_effects(expr));
}

static bool keeps_section(const struct clause_item *item, const struct directive *from,
                          const struct stmt *scope)
{
    return !item->length ||
           (keeps_value(item->base, from, scope) && keeps_value(item->lower, from, scope) &&
            keeps_value(item->length, from, scope));
}

static bool is_shared_by_clause(const struct directive *loop, const struct symbol *symbol)
{
    VEC_EACH (reduction, loop->reductions)
        if (reduction->item.symbol == symbol)
            return true;
    return clause_lists(loop->privates, symbol) || clause_lists(loop->firstprivates, symbol) ||
           clause_lists(loop->lastprivates, symbol);
}

static bool is_mapped(const struct directive *loop, const struct expr *base)
{
    VEC_EACH (map, loop->maps)
        if (same_expr(map->item.base, base))
            return true;
    return false;
}

void inherit_clauses(struct arena *arena, struct directive *loop, const struct directive *from,
                     const struct stmt *scope)
{
    const bool gives_only_extents = from->kind != DIRECTIVE_PARALLEL_FOR && !from->inner_claim;
    /* A condition would keep an inner loop out of the grid. */
    if (!gives_only_extents && !loop->condition && !loop->outer &&
        keeps_value(from->condition, from, scope))
        loop->condition = from->condition;
    VEC_EACH (reduction, from->reductions)
        if (!is_shared_by_clause(loop, reduction->item.symbol) &&
            keeps_section(&reduction->item, from, scope))
            VEC_PUSH(arena, loop->reductions, *reduction);
    VEC_EACH (map, from->maps)
        if (!is_mapped(loop, map->item.base) && keeps_section(&map->item, from, scope))
            VEC_PUSH(arena, loop->maps, *map);
}

void inherit_from_regions(const struct unit *unit, struct directive *loop)
{
    for (int at = unit->constructs.count - 1; at >= 0; at--) {
        const struct directive *construct = unit->constructs.items[at];
        /* `enter data` and `declare` hold for the rest of their block. */
        const struct stmt *scope =
            construct->kind == DIRECTIVE_REGION ? construct->stmt : construct->stmt->parent;
        if (scope && construct->tokens.last < loop->tokens.first &&
            stmt_contains(scope, loop->body))
            inherit_clauses(unit->arena, loop, construct, scope);
    }
}
