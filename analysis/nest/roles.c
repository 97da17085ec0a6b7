/* Lists the variables that outlive an iteration, checks that the body leaves those of the headers
 * alone, and gives each its role from what an iteration does with it. */
#include "analysis/nest/check.h"

#include "analysis/nest/liveness.h"
#include "analysis/nest/reduction.h"
#include "analysis/nest/syntax.h"
#include "parser/walk.h"

static const struct reduction_clause *own_reduction(const struct directive *directive,
                                                    const struct symbol *symbol)
{
    VEC_EACH (reduction, directive->reductions)
        if (reduction->item.symbol == symbol)
            return reduction;
    return NULL;
}

/* The reduction clause that covers the variable in this nest, or null. */
static const struct reduction_clause *reduction_of(const struct checker *checker,
                                                   const struct symbol *symbol)
{
    const struct reduction_clause *clause = NULL;
    VEC_EACH (directive, checker->merged)
        clause = clause ? clause : own_reduction(*directive, symbol);
    for (const struct directive *outer = checker->nest->directive->outer; outer && !clause;
         outer = outer->outer)
        clause = own_reduction(outer, symbol);
    return clause;
}

/* ---- Headers */

static const struct counted_loop *level_of(const struct nest *nest, const struct symbol *symbol)
{
    VEC_EACH (level, nest->levels)
        if (level->index == symbol)
            return level;
    return NULL;
}

static bool check_bound(struct expr *expr, void *context)
{
    struct checker *checker = context;
    const struct symbol *symbol = expr_is_lvalue(expr) ? expr_root_variable(expr) : NULL;
    if (!symbol || level_of(checker->nest, symbol))
        return true;
    event_list events = events_of(checker->flow, symbol, false);
    VEC_EACH (event, events)
        if ((*event)->kind == EVENT_WRITE &&
            ((*event)->is_whole || same_expr((*event)->expr, expr))) {
            diag_error(checker->diag, (*event)->expr->loc,
                       "'%s' bounds a parallel loop, and cannot change inside it", symbol->name);
            diag_note(checker->diag, expr->loc,
                      "this is read once, before the first iteration; change a copy instead");
            return false;
        }
    return true;
}

static void check_headers(struct checker *checker)
{
    struct visitor bounds = {.expr = check_bound, .context = checker};
    VEC_EACH (level, checker->nest->levels) {
        const struct event *write =
            first_event(events_of(checker->flow, level->index, false), EVENT_WRITE);
        if (write) {
            diag_error(checker->diag, write->expr->loc,
                       "'%s' is the index of a parallel loop, and cannot change inside it",
                       level->index->name);
            diag_note(checker->diag, level->stmt->loc,
                      "only this header may set it; use another variable");
        }
        if (level != checker->nest->levels.items)
            walk_expr(&bounds, level->first);
        walk_expr(&bounds, level->limit);
        walk_expr(&bounds, level->step);
        walk_expr(&bounds, level->bias);
    }
}

/* ---- All variables */

static void add_variable(struct checker *checker, struct symbol *symbol)
{
    struct nest *nest = checker->nest;
    if (symbol->kind != SYMBOL_VARIABLE || nest_variable(nest, symbol))
        return;
    const struct counted_loop *outermost = &nest->levels.items[0];
    bool is_inside = symbol->declaration && stmt_contains(outermost->stmt, symbol->declaration);
    /* `end` in `for (int i = 0, end = n; ...)` is set before the loop starts. */
    if (outermost->runs_init && symbol->declaration == outermost->stmt->loop.init)
        is_inside = symbol == outermost->index && outermost->declares_index;
    if (symbol->storage != STORAGE_AUTOMATIC || !is_inside)
        VEC_PUSH(checker->arena, nest->variables, (struct nest_variable){.symbol = symbol});
}

static bool add_named(struct expr *expr, void *checker)
{
    if (expr->kind == EXPR_NAME)
        add_variable(checker, expr->symbol);
    return true;
}

static void assign_role(struct checker *checker, struct nest_variable *variable)
{
    const struct symbol *symbol = variable->symbol;
    const struct reduction_clause *reduction = reduction_of(checker, symbol);
    bool is_pointer_section =
        reduction && reduction->item.length && symbol->type->kind == TYPE_POINTER;
    event_list events = events_of(checker->flow, symbol, false);
    event_list section = is_pointer_section ? events_of(checker->flow, symbol, true) : events;
    VEC_EACH (event, events)
        variable->named_by_callee |= (*event)->is_in_callee &&
                                     symbol->storage != STORAGE_AUTOMATIC &&
                                     expr_root_variable((*event)->expr) == symbol;

    bool is_scalar = type_is_scalar(symbol->type);
    bool changes = first_event(events, EVENT_WRITE) || first_event(events, EVENT_ESCAPE);
    variable->role = is_scalar && !first_event(events, EVENT_ADDRESS) ? ROLE_VALUE : ROLE_SHARED;
    if (level_of(checker->nest, symbol)) {
        variable->role = ROLE_INDEX;
        variable->is_live = is_live_after(checker, symbol);
    } else if (is_scalar && changes) {
        assign_scalar_role(checker, variable, events, is_pointer_section ? NULL : reduction);
    } else if (reduction && (is_pointer_section || !is_scalar)) {
        /* Plain stores, as in `seen[k] = 1`, need no partial results. */
        if (first_event(section, EVENT_ESCAPE) ||
            (first_event(section, EVENT_READ) && first_event(section, EVENT_WRITE)))
            make_reduction(checker, variable, reduction, section);
    } else if (changes) {
        assign_aggregate_role(checker, variable, events);
    }
}

void assign_roles(struct checker *checker)
{
    int errors = checker->diag->error_count;
    check_headers(checker);
    if (checker->diag->error_count > errors)
        return;
    walk_stmt(&(struct visitor){.expr = add_named, .context = checker},
              checker->nest->directive->stmt);
    VEC_EACH (event, checker->flow->events)
        if ((*event)->symbol)
            add_variable(checker, (*event)->symbol);
    VEC_EACH (variable, checker->nest->variables)
        assign_role(checker, variable);
}
