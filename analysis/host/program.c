#include "analysis/host/program.h"

#include "analysis/host/escape.h"
#include "analysis/host/guarding.h"
#include "analysis/host/reach.h"
#include "analysis/host/scopes.h"
#include "parser/walk.h"
#include "support/text.h"

struct host_function *host_function(const struct host_program *program, const struct symbol *symbol)
{
    return table_get(&program->functions, symbol);
}

void walk_function(const struct visitor *visitor, const struct host_function *function)
{
    VEC_EACH (length, function->lengths)
        walk_expr(visitor, *length);
    walk_stmt(visitor, function->symbol->body);
}

bool may_run(const struct host_function *function)
{
    return function->is_called || function->has_unknown_callers;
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
    const struct library_function *library = find_library_function(program->unit->arena, called);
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
        VEC_EACH (symbol, stmt->declared)
            if ((*symbol)->cleanup && host_function(survey->program, (*symbol)->cleanup))
                host_function(survey->program, (*symbol)->cleanup)->has_unknown_callers = true;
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

const struct host_program *analyse_host_program(const struct unit *unit)
{
    struct host_program *program = NEW(unit->arena, struct host_program);
    program->unit = unit;
    program->includes_mc_h = unit_mentions(unit, "mc_device_pointer");
    VEC_EACH (symbol, unit->functions) {
        struct host_function *function = NEW(unit->arena, struct host_function);
        *function = (struct host_function){.symbol = *symbol,
                                           .guards_itself = true,
                                           .lengths = parameter_lengths(unit->arena, *symbol)};
        table_put(unit->arena, &program->functions, *symbol, function);
    }
    VEC_EACH (symbol, unit->functions) {
        struct survey survey = {program, host_function(program, *symbol)};
        walk_function(&(struct visitor){survey_expr, survey_stmt, &survey}, survey.function);
    }
    VEC_EACH (global, unit->globals)
        if ((*global)->initializer)
            walk_initializer(&(struct visitor){.expr = note_if_pointed_to, .context = program},
                             (*global)->initializer);
    find_scopes(program);
    find_reaches(program);
    choose_guarding(program);
    find_escapes(program);
    unguard_accessors(program);
    program->strays = find_strays(program);
    return program;
}
