#include "analysis/openmp/team_size.h"

#include "analysis/host/program.h"
#include "analysis/nest/syntax.h"
#include "analysis/openmp/sharing.h"
#include "parser/constant.h"
#include "parser/walk.h"

/* Finds the worst use of a call's value, or of the variable that holds it. */
struct search {
    const struct expr *call;
    const struct symbol *variable;
    const struct stmt *region;
    enum size_use use;
};

static bool is_the_size(const struct search *search, const struct expr *expr)
{
    return expr == search->call || (expr->kind == EXPR_NAME && expr->symbol == search->variable);
}

static void note_use(struct search *search, enum size_use use)
{
    if (use > search->use)
        search->use = use;
}

static bool is_in_region(const struct search *search, const struct expr *expr)
{
    const struct stmt *region = search->region;
    return !region ||
           (region->tokens.first <= expr->tokens.first && expr->tokens.last <= region->tokens.last);
}

static bool find_uses(struct expr *expr, void *context)
{
    struct search *search = context;
    const struct visitor visitor = {.expr = find_uses, .context = search};
    if (is_the_size(search, expr)) {
        note_use(search, SIZE_COMPUTED_WITH);
    } else if (expr->kind == EXPR_ASSIGN && expr->assign.op == OP_NONE &&
               is_the_size(search, expr->assign.target)) {
        walk_expr(&visitor, expr->assign.value);
        return false;
    } else if (expr->kind == EXPR_CALL) {
        bool prints = is_one_of(library_callee(expr), "printf fprintf");
        VEC_EACH (argument, expr->call.arguments) {
            if (!is_the_size(search, without_conversions(*argument)))
                walk_expr(&visitor, *argument);
            else if (!prints)
                note_use(search, is_in_region(search, expr) ? SIZE_COMPUTED_WITH : SIZE_HANDED_ON);
        }
        return false;
    }
    return true;
}

/* The variable that the statement does nothing but set to the call's value; or null. */
static const struct symbol *recorded_in(const struct stmt *stmt, const struct expr *call)
{
    if (stmt->kind == STMT_DECLARATION)
        VEC_EACH (symbol, stmt->declared) {
            const struct initializer *initializer = (*symbol)->initializer;
            if (initializer && initializer->items.count == 1 &&
                without_conversions(initializer->items.items[0].value) == call)
                return *symbol;
        }
    const struct expr *expr = stmt->kind == STMT_EXPR ? stmt->expr : NULL;
    if (!expr || expr->kind != EXPR_ASSIGN || expr->assign.op != OP_NONE ||
        without_conversions(expr->assign.value) != call)
        return NULL;
    return named_variable(expr->assign.target);
}

enum size_use find_size_use(const struct unit *unit, const struct stmt *region,
                            const struct stmt *stmt, const struct expr *call)
{
    struct search search = {.variable = recorded_in(stmt, call), .region = region};
    const struct visitor visitor = {.expr = find_uses, .context = &search};
    if (!search.variable) {
        search.call = call;
        walk_stmt(&visitor, stmt);
        return search.use;
    }
    if (search.variable->linkage == LINKAGE_EXTERNAL)
        note_use(&search, SIZE_HANDED_ON);
    VEC_EACH (function, unit->functions)
        walk_stmt(&visitor, (*function)->body);
    /* A called function cannot know what size its caller's team would have had. */
    return search.use == SIZE_HANDED_ON && !region ? SIZE_COMPUTED_WITH : search.use;
}

struct term_search {
    const struct directive *team;
    const struct symbol *sum;
    bool may_differ; /* Between threads. */
};

static bool find_per_thread_term(struct expr *expr, void *context)
{
    struct term_search *search = context;
    search->may_differ |=
        expr->kind == EXPR_CALL ||
        (expr->kind == EXPR_NAME && expr->symbol->kind == SYMBOL_VARIABLE &&
         expr->symbol != search->sum && is_per_thread(search->team, expr->symbol));
    return true;
}

bool counts_threads(const struct directive *team, const struct expr *expr)
{
    const struct expr *target = changed_lvalue(expr);
    if (!target)
        return false;
    struct term_search search = {.team = team, .sum = named_variable(target)};
    const struct omp_item *item = find_omp_item(team->openmp->reductions, search.sum);
    if (!item || (item->op != REDUCE_ADD && item->op != REDUCE_SUB))
        return false;
    if (expr->kind == EXPR_INCREMENT)
        return true;
    bool is_nonzero;
    if (const_truth(expr->assign.value, &is_nonzero))
        return is_nonzero;
    walk_expr(&(struct visitor){.expr = find_per_thread_term, .context = &search},
              expr->assign.value);
    return !search.may_differ;
}
