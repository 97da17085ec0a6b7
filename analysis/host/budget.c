#include "analysis/host/budget.h"

#include "analysis/host/program.h"
#include "parser/walk.h"

/* In tokens of function bodies, at about ten to a line. The larger is for a file that may well
 * stand between a solver's steps: one with `main`, or with arrays of floating-point numbers. */
enum { MOST_TOKENS = 4000, MOST_SOLVER_TOKENS = 40000 };

static bool is_floating_array(const struct expr *pointer)
{
    const struct type *target = pointer->type;
    if (target->kind != TYPE_POINTER || pointer->kind == EXPR_ADDRESS)
        return false;
    while (target->base)
        target = target->base;
    return type_is_floating(target);
}

static bool find_floating_array(struct expr *expr, void *context)
{
    bool *found = context;
    if (expr->kind == EXPR_INDEX)
        *found |= is_floating_array(expr->index.base);
    if (expr->kind == EXPR_CALL)
        VEC_EACH (argument, expr->call.arguments)
            *found |= is_floating_array(*argument);
    return !*found;
}

bool is_worth_guarding(const struct unit *unit)
{
    int tokens = 0;
    bool is_solver = false;
    VEC_EACH (function, unit->functions) {
        const struct stmt *body = (*function)->body;
        if (!unit->tokens.items[body->tokens.first].in_main_file && (*function)->is_inline)
            continue;
        tokens += body->tokens.last - body->tokens.first;
        is_solver |= is_main_function(*function);
        walk_stmt(&(struct visitor){.expr = find_floating_array, .context = &is_solver}, body);
    }
    return tokens <= (is_solver ? MOST_SOLVER_TOKENS : MOST_TOKENS);
}
