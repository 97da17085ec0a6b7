#include "analysis/host/guarding.h"

#include "analysis/host/manner.h"
#include "parser/walk.h"

/* `do { if (...) ... } while (0)` is no loop, and what it touches is better guarded if it does. */
static bool is_wrapped_condition(const struct stmt *stmt)
{
    if (!runs_once(stmt) || stmt->loop.body->kind != STMT_BLOCK)
        return false;
    VEC_EACH (inner, stmt->loop.body->block)
        if ((*inner)->kind == STMT_IF)
            return true;
    return false;
}

static bool holds_parallel_loop(const struct unit *unit, const struct stmt *stmt)
{
    VEC_EACH (loop, unit->parallel_loops)
        if (stmt_contains(stmt, (*loop)->stmt))
            return true;
    return false;
}

bool is_guarded_once(const struct host_program *program, const struct host_function *function,
                     const struct stmt *stmt)
{
    if (is_host_construct(stmt))
        return !holds_parallel_loop(program->unit, stmt);
    if (stmt->kind == STMT_DIRECTIVE)
        return stmt->directive->kind == DIRECTIVE_ATOMIC;
    return stmt_is_loop(stmt) && !is_wrapped_condition(stmt) &&
           !(stmt_reach(program, stmt) & REACH_LAUNCH) && !is_jumped_into(function, stmt->tokens);
}

struct call_search {
    const struct host_program *program;
    const struct host_function *function;
    bool in_parallel_loop;
};

static void unguard(const struct host_program *program, struct host_function *function,
                    bool in_parallel_loop);

static bool unguard_if_call(struct expr *expr, void *context)
{
    const struct call_search *search = context;
    struct host_function *function =
        expr->kind == EXPR_CALL ? find_callee(search->program, expr).function : NULL;
    if (function)
        unguard(search->program, function, search->in_parallel_loop);
    return true;
}

static void unguard_callees(const struct host_program *program, const struct stmt *stmt,
                            bool in_parallel_loop)
{
    struct call_search search = {.program = program, .in_parallel_loop = in_parallel_loop};
    walk_stmt(&(struct visitor){.expr = unguard_if_call, .context = &search}, stmt);
}

/* Takes the guards out of a function and its callees, if its callers can do without them. */
static void unguard(const struct host_program *program, struct host_function *function,
                    bool in_parallel_loop)
{
    bool launches = function->reach & REACH_LAUNCH;
    bool loses_guards = function->guards_itself && !launches;
    bool enters_loop = in_parallel_loop && !function->runs_in_parallel_loop;
    function->guards_itself &= !loses_guards;
    function->runs_in_parallel_loop |= enters_loop;
    function->has_unknown_callers |= enters_loop && launches;
    if (loses_guards || enters_loop)
        unguard_callees(program, function->symbol->body, in_parallel_loop);
}

static bool unguard_in_loops(struct stmt *stmt, void *context)
{
    const struct call_search *search = context;
    if (!is_parallel_loop(stmt) && !is_guarded_once(search->program, search->function, stmt))
        return true;
    /* No call under a pragma is rewritten, so a callee that launches must bring everything home. */
    unguard_callees(search->program, stmt, stmt->kind == STMT_DIRECTIVE || is_host_construct(stmt));
    return false;
}

static void choose_for(const struct host_program *program, struct host_function *function)
{
    const struct symbol *symbol = function->symbol;
    bool is_exported = symbol->linkage == LINKAGE_EXTERNAL && !symbol->is_inline_only;
    function->has_unknown_callers |= is_exported || symbol->is_address_taken ||
                                     symbol->is_constructor || symbol->is_destructor ||
                                     symbol->link_name;
    /* A callback's callers need no guards, recursion is a loop, and a header is better unedited. */
    bool is_callback = !function->is_called && (!is_exported || symbol->is_address_taken);
    if (is_callback || function->calls_itself ||
        !program->unit->tokens.items[symbol->token].in_main_file)
        unguard(program, function, false);
    /* Calls in a parameter list are not rewritten either. */
    struct call_search in_lengths = {.program = program, .in_parallel_loop = true};
    VEC_EACH (length, function->lengths)
        walk_expr(&(struct visitor){.expr = unguard_if_call, .context = &in_lengths}, *length);
    struct call_search search = {.program = program, .function = function};
    walk_stmt(&(struct visitor){.stmt = unguard_in_loops, .context = &search}, symbol->body);
}

void choose_guarding(const struct host_program *program)
{
    VEC_EACH (symbol, program->unit->functions)
        choose_for(program, host_function(program, *symbol));
}

void unguard_accessors(const struct host_program *program)
{
    VEC_EACH (symbol, program->unit->functions)
        if ((*symbol)->linkage == LINKAGE_EXTERNAL && is_accessor(program, *symbol))
            unguard(program, host_function(program, *symbol), false);
}
