#include "analysis/host/reach.h"

#include "parser/omp_construct.h"
#include "parser/walk.h"

static bool is_volatile_flag(const struct expr *lvalue)
{
    const struct symbol *variable = expr_root_variable(lvalue);
    bool is_private =
        variable && variable->storage == STORAGE_AUTOMATIC && !variable->is_address_taken;
    return (lvalue->type->qualifiers & QUALIFIER_VOLATILE) && !is_private &&
           (type_is_integer(lvalue->type) || lvalue->type->kind == TYPE_POINTER);
}

unsigned store_reach(const struct expr *lvalue)
{
    if (lvalue->type->qualifiers & QUALIFIER_ATOMIC)
        return REACH_THREADS;
    return is_volatile_flag(lvalue) ? REACH_FLAG : 0;
}

struct reach_search {
    const struct host_program *program;
    unsigned reach;
};

/* Whether a function of this type looks like a solver's step, rather than an integrand or a
 * comparison. Only then may it leave data on the device, which costs guards around its calls. */
static bool may_be_step(const struct type *function)
{
    VEC_EACH (parameter, function->parameters)
        if ((*parameter)->kind == TYPE_POINTER && (*parameter)->base->kind != TYPE_VOID)
            return true;
    return function->base->kind == TYPE_VOID || function->parameters.count == 0;
}

unsigned callee_reach(const struct host_program *program, const struct expr *call)
{
    struct callee callee = find_callee(program, call);
    if (program->includes_mc_h && callee.kind != CALLEE_DEFINED && callee.kind != CALLEE_LIBRARY)
        return REACH_LAUNCH | REACH_UNKNOWN;
    switch (callee.kind) {
    case CALLEE_DEFINED:
        return callee.function->reach;
    case CALLEE_LIBRARY:
        return (callee.library->reads_clock ? REACH_CLOCK : 0) |
               (callee.library->may_wake_thread ? REACH_FLAG : 0) |
               (callee.library->synchronises ? REACH_THREADS : 0);
    case CALLEE_MPI:
        return REACH_LAUNCH; /* So no guard is moved past it: a receive lands at a later call. */
    case CALLEE_EXTERNAL:
        return REACH_LAUNCH | REACH_UNKNOWN;
    case CALLEE_POINTER:
        return (may_be_step(call->call.callee->type->base) ? REACH_LAUNCH : 0) | REACH_UNKNOWN;
    default:
        return REACH_UNKNOWN;
    }
}

static bool add_expr_reach(struct expr *expr, void *context)
{
    struct reach_search *search = context;
    const struct expr *target = changed_lvalue(expr);
    if (target)
        search->reach |= store_reach(target);
    if (expr->kind == EXPR_CALL)
        search->reach |= callee_reach(search->program, expr);
    return true;
}

static bool add_stmt_reach(struct stmt *stmt, void *context)
{
    struct reach_search *search = context;
    if (is_parallel_loop(stmt))
        search->reach |= REACH_LAUNCH;
    /* What several threads touch cannot be told from one thread's path. */
    if (is_host_construct(stmt) && stmt->construct->openmp->parts & OMP_STARTS_TEAM)
        search->reach |= REACH_THREADS;
    if (stmt->kind == STMT_ASM || declares_cleanup(stmt))
        search->reach |= REACH_UNKNOWN;
    return true;
}

unsigned expr_reach(const struct host_program *program, const struct expr *expr)
{
    struct reach_search search = {.program = program};
    walk_expr(&(struct visitor){add_expr_reach, add_stmt_reach, &search}, expr);
    return search.reach;
}

unsigned stmt_reach(const struct host_program *program, const struct stmt *stmt)
{
    struct reach_search search = {.program = program};
    walk_stmt(&(struct visitor){add_expr_reach, add_stmt_reach, &search}, stmt);
    return search.reach;
}

unsigned lengths_reach(const struct host_program *program, const struct host_function *function)
{
    unsigned reach = 0;
    VEC_EACH (length, function->lengths)
        reach |= expr_reach(program, *length);
    return reach;
}

static void spread_reach(const struct host_function *function)
{
    VEC_EACH (caller, function->callers) {
        if (!(function->reach & ~(*caller)->reach))
            continue;
        (*caller)->reach |= function->reach;
        spread_reach(*caller);
    }
}

void find_reaches(const struct host_program *program)
{
    VEC_EACH (symbol, program->unit->functions) {
        struct host_function *function = host_function(program, *symbol);
        function->reach |= lengths_reach(program, function) | stmt_reach(program, (*symbol)->body);
        spread_reach(function);
    }
}
