#include "analysis/host/program.h"

#include "analysis/host/escape.h"
#include "analysis/host/manner.h"
#include "parser/constant.h"
#include "parser/walk.h"
#include "support/text.h"

#include <string.h>

struct host_function *host_function(const struct host_program *program, const struct symbol *symbol)
{
    return table_get(&program->functions, symbol);
}

bool is_main_function(const struct symbol *function)
{
    return function->linkage == LINKAGE_EXTERNAL && strcmp(function->name, "main") == 0;
}

struct expr *changed_lvalue(const struct expr *expr)
{
    if (expr->kind == EXPR_ASSIGN)
        return expr->assign.target;
    return expr->kind == EXPR_INCREMENT ? expr->increment.target : NULL;
}

bool declares_cleanup(const struct stmt *stmt)
{
    if (stmt->kind == STMT_DECLARATION)
        VEC_EACH (symbol, stmt->declared)
            if ((*symbol)->cleanup)
                return true;
    return false;
}

bool runs_once(const struct stmt *stmt)
{
    bool repeats;
    return stmt->kind == STMT_DO && const_truth(stmt->loop.condition, &repeats) && !repeats;
}

bool is_parallel_loop(const struct stmt *stmt)
{
    return stmt->kind == STMT_DIRECTIVE && stmt->directive->kind == DIRECTIVE_PARALLEL_FOR;
}

bool is_host_construct(const struct stmt *stmt)
{
    return stmt->construct && stmt->construct->openmp && stmt->construct->kind == DIRECTIVE_REGION;
}

bool is_mc_h_function(const struct host_program *program, const struct symbol *symbol)
{
    return program->includes_mc_h && symbol && symbol->is_weak && starts_with(symbol->name, "mc_");
}

struct callee find_callee(const struct host_program *program, const struct expr *call)
{
    const struct symbol *symbol = expr_called_function(call);
    struct callee callee = {.kind = CALLEE_UNKNOWN, .symbol = symbol};
    if (!symbol)
        return (struct callee){.kind = CALLEE_POINTER};
    /* The linker may bind these names to other bodies. */
    bool is_rebound = symbol->is_weak || symbol->is_alias || symbol->link_name;
    /* The host file cannot name an undeclared function before the call does. */
    bool may_have_entry = !is_rebound && !symbol->is_called_undeclared &&
                          !symbol->in_system_header && !symbol->is_builtin;
    bool is_of_mc_h = is_mc_h_function(program, symbol);
    if ((callee.library = table_get(&program->library, symbol)))
        callee.kind = CALLEE_LIBRARY;
    else if ((callee.mpi = table_get(&program->mpi, symbol)))
        callee.kind = CALLEE_MPI;
    else if (!is_of_mc_h && !is_rebound && (callee.function = host_function(program, symbol)))
        callee.kind = CALLEE_DEFINED;
    else if (is_of_mc_h || may_have_entry)
        callee.kind = CALLEE_EXTERNAL;
    return callee;
}

/* ---- What one look at each body shows */

struct survey {
    struct host_program *program;
    struct host_function *function;
};

static void note_assigned(struct host_program *program, const struct expr *lvalue)
{
    const struct symbol *variable = lvalue ? expr_root_variable(lvalue) : NULL;
    if (variable)
        table_put(program->unit->arena, &program->assigned, variable, variable);
}

static bool note_if_pointed_to(struct expr *expr, void *context)
{
    struct host_program *program = context;
    struct symbol *symbol = expr->kind == EXPR_NAME ? expr->symbol : NULL;
    if (!symbol || symbol->kind != SYMBOL_FUNCTION || !symbol->is_address_taken || symbol->body ||
        symbol->in_system_header || symbol->is_alias || symbol->is_weak || symbol->link_name)
        return true;
    VEC_EACH (known, program->pointed_to)
        if (*known == symbol)
            return true;
    VEC_PUSH(program->unit->arena, program->pointed_to, symbol);
    return true;
}

static bool survey_expr(struct expr *expr, void *context)
{
    const struct survey *survey = context;
    struct host_program *program = survey->program;
    note_if_pointed_to(expr, program);
    note_assigned(program, changed_lvalue(expr));
    const struct symbol *called = expr->kind == EXPR_CALL ? expr_called_function(expr) : NULL;
    if (!called || table_get(&program->library, called) || table_get(&program->mpi, called))
        return true;
    survey->function->calls_itself |= called == survey->function->symbol;
    const struct library_function *library = find_library_function(called);
    const struct mpi_function *mpi = find_mpi_function(program->unit, called);
    if (mpi) {
        table_put(program->unit->arena, &program->mpi, called, mpi);
        VEC_PUSH(program->unit->arena, program->mpi_called, (struct symbol *)called);
    }
    if (library)
        table_put(program->unit->arena, &program->library, called, library);
    else if (host_function(program, called))
        host_function(program, called)->is_called = true;
    struct host_function *callee = find_callee(program, expr).function;
    if (callee)
        VEC_PUSH(program->unit->arena, callee->callers, survey->function);
    return true;
}

static void note_jump(const struct survey *survey, int from, const struct stmt *target)
{
    VEC_PUSH(survey->program->unit->arena, survey->function->jumps,
             (struct jump){from, target->tokens.first});
}

const struct stmt *first_declaration(const struct host_program *program, const struct stmt *block,
                                     const char *name)
{
    const struct table *scope = table_get(&program->scopes, block);
    return scope && name ? table_get_text(scope, name, strlen(name)) : NULL;
}

static void note_declared(struct host_program *program, const struct stmt *stmt, const char *name)
{
    struct arena *arena = program->unit->arena;
    if (stmt->parent->kind != STMT_BLOCK || !name || first_declaration(program, stmt->parent, name))
        return;
    if (!table_get(&program->scopes, stmt->parent))
        table_put(arena, &program->scopes, stmt->parent, NEW(arena, struct table));
    table_put_text(arena, table_get(&program->scopes, stmt->parent), name, strlen(name), stmt);
}

static bool survey_stmt(struct stmt *stmt, void *context)
{
    struct survey *survey = context;
    if (stmt->kind == STMT_GOTO) {
        note_jump(survey, stmt->tokens.first, stmt->jump.target);
    } else if (stmt->kind == STMT_LABEL && stmt->label.is_address_taken) {
        note_jump(survey, -1, stmt);
    } else if (stmt->kind == STMT_SWITCH) {
        VEC_EACH (option, stmt->choice.cases)
            note_jump(survey, stmt->tokens.first, *option);
    } else if (stmt->kind == STMT_ASM) {
        VEC_EACH (output, stmt->assembly.outputs)
            note_assigned(survey->program, *output);
    } else if (stmt->kind == STMT_DECLARATION) {
        VEC_EACH (symbol, stmt->declared) {
            note_declared(survey->program, stmt, (*symbol)->name);
            if ((*symbol)->cleanup && host_function(survey->program, (*symbol)->cleanup))
                host_function(survey->program, (*symbol)->cleanup)->has_unknown_callers = true;
        }
    }
    return true;
}

bool is_jumped_into(const struct host_function *function, struct token_range range)
{
    VEC_EACH (jump, function->jumps)
        if (jump->to >= range.first && jump->to <= range.last &&
            (jump->from < range.first || jump->from > range.last))
            return true;
    return false;
}

/* ---- Which functions guard themselves */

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

static void summarise(const struct host_program *program, struct host_function *function,
                      bool in_parallel_loop);

static bool summarise_callee(struct expr *expr, void *context)
{
    const struct call_search *search = context;
    struct host_function *function =
        expr->kind == EXPR_CALL ? find_callee(search->program, expr).function : NULL;
    if (function)
        summarise(search->program, function, search->in_parallel_loop);
    return true;
}

static void summarise_callees(const struct host_program *program, const struct stmt *stmt,
                              bool in_parallel_loop)
{
    struct call_search search = {.program = program, .in_parallel_loop = in_parallel_loop};
    walk_stmt(&(struct visitor){.expr = summarise_callee, .context = &search}, stmt);
}

/* Takes the guards out of a function and its callees, if its callers can do without them. */
static void summarise(const struct host_program *program, struct host_function *function,
                      bool in_parallel_loop)
{
    bool launches = function->reach & REACH_LAUNCH;
    bool loses_guards = function->guards_itself && !launches;
    bool enters_loop = in_parallel_loop && !function->runs_in_parallel_loop;
    function->guards_itself &= !loses_guards;
    function->runs_in_parallel_loop |= enters_loop;
    function->has_unknown_callers |= enters_loop && launches;
    if (loses_guards || enters_loop)
        summarise_callees(program, function->symbol->body, in_parallel_loop);
}

static bool summarise_in_loops(struct stmt *stmt, void *context)
{
    const struct call_search *search = context;
    if (!is_parallel_loop(stmt) && !is_guarded_once(search->program, search->function, stmt))
        return true;
    summarise_callees(search->program, stmt, is_parallel_loop(stmt) || is_host_construct(stmt));
    return false;
}

static void choose_guarding(const struct host_program *program, struct host_function *function)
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
        summarise(program, function, false);
    struct call_search search = {.program = program, .function = function};
    walk_stmt(&(struct visitor){.stmt = summarise_in_loops, .context = &search}, symbol->body);
}

static bool includes_mc_h(const struct tokens *tokens)
{
    for (int at = 0; at < tokens->count; at++)
        if (strcmp(tokens->items[at].text, "mc_device_pointer") == 0)
            return true;
    return false;
}

const struct host_program *analyse_host_program(const struct unit *unit)
{
    struct host_program *program = NEW(unit->arena, struct host_program);
    program->unit = unit;
    program->includes_mc_h = includes_mc_h(&unit->tokens);
    VEC_EACH (symbol, unit->functions) {
        struct host_function *function = NEW(unit->arena, struct host_function);
        *function = (struct host_function){.symbol = *symbol, .guards_itself = true};
        table_put(unit->arena, &program->functions, *symbol, function);
    }
    VEC_EACH (symbol, unit->functions) {
        struct survey survey = {program, host_function(program, *symbol)};
        walk_stmt(&(struct visitor){survey_expr, survey_stmt, &survey}, (*symbol)->body);
    }
    VEC_EACH (global, unit->globals)
        if ((*global)->initializer)
            walk_initializer(&(struct visitor){.expr = note_if_pointed_to, .context = program},
                             (*global)->initializer);
    find_reaches(program);
    VEC_EACH (symbol, unit->functions)
        choose_guarding(program, host_function(program, *symbol));
    find_escapes(program);
    VEC_EACH (symbol, unit->functions)
        if ((*symbol)->linkage == LINKAGE_EXTERNAL && is_accessor(program, *symbol))
            summarise(program, host_function(program, *symbol), false);
    return program;
}
