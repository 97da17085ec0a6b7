#include "codegen/host/guards/twins.h"

#include "analysis/host/reach.h"
#include "codegen/host/guards/clones.h"
#include "codegen/host/guards/offsets.h"
#include "parser/walk.h"

#include <string.h>

bool is_defined_before(const struct symbol *function, const struct symbol *caller)
{
    return function->definition.first <= caller->definition.first;
}

/* From the name of each function that is declared at file scope to the first token that does so. */
static struct table find_first_declarations(const struct unit *unit)
{
    struct table first = {0};
    int depth = 0;
    VEC_EACH (token, unit->tokens) {
        const char *text = token->text;
        depth += (*text == '(' || *text == '{') - (*text == ')' || *text == '}');
        if (depth == 0 && token->kind == TOKEN_NAME && *token[1].text == '(' &&
            !table_get_text(&first, text, strlen(text)))
            table_put_text(unit->arena, &first, text, strlen(text), token);
    }
    return first;
}

struct twins twins_new(const struct host_program *program, struct rewrite *rewrite)
{
    return (struct twins){.program = program,
                          .rewrite = rewrite,
                          .unguarded = rewrite_snapshot(rewrite),
                          .first_declarations = find_first_declarations(program->unit)};
}

/* A twin that is defined later takes its type from the function, which must then be in scope. */
static bool is_declared_before(const struct twins *twins, const struct symbol *function,
                               const struct symbol *caller)
{
    const struct token *first =
        table_get_text(&twins->first_declarations, function->name, strlen(function->name));
    return first && first - twins->program->unit->tokens.items < caller->definition.first;
}

bool has_twin(const struct twins *twins, const struct host_function *function,
              const struct symbol *caller)
{
    const struct unit *unit = twins->program->unit;
    const struct symbol *symbol = function->symbol;
    /* An inline definition may not call a static function. */
    return function->guards_itself && !caller->is_inline_only &&
           can_copy_body(twins->unguarded, unit, symbol) &&
           (is_defined_before(symbol, caller) || is_declared_before(twins, symbol, caller));
}

static const char *twin_name(struct arena *arena, const struct symbol *function,
                             enum caution caution)
{
    return arena_format(arena, "mc_%s_%s", caution == BARE ? "bare" : "wary", function->name);
}

/* ---- Calls */

static void want_twin(struct twins *twins, const struct symbol *function, enum caution caution)
{
    VEC_EACH (known, twins->wanted[caution])
        if (*known == function)
            return;
    VEC_PUSH(twins->program->unit->arena, twins->wanted[caution], (struct symbol *)function);
}

static void call_twin(const struct call_editor *editor, const struct expr *call,
                      const struct host_function *function)
{
    struct twins *twins = editor->twins;
    struct arena *arena = twins->program->unit->arena;
    const struct symbol *symbol = function->symbol;
    const struct token_range callee = call->call.callee->tokens;
    const enum caution caution = function->reach & REACH_UNKNOWN ? editor->caution : BARE;
    const char *name = twin_name(arena, symbol, caution);
    want_twin(twins, symbol, caution);
    rewrite_replace(twins->unguarded, callee, name);
    if (caution == WARY)
        rewrite_after(twins->unguarded, callee.last + 1,
                      call->call.arguments.count > 0 ? "mc_left, " : "mc_left");
    if (!is_defined_before(symbol, editor->caller))
        rewrite_before_statement(
            twins->rewrite, editor->caller->definition.first,
            arena_format(arena, "\nstatic __typeof__(%s) %s;\n", symbol->name, name));
}

static void edit_call(struct call_editor *editor, const struct expr *expr)
{
    const struct twins *twins = editor->twins;
    struct arena *arena = twins->program->unit->arena;
    if (table_get(&editor->settled, expr))
        return;
    table_put(arena, &editor->settled, expr, expr);
    const struct callee callee = find_callee(twins->program, expr);
    const struct token_range name = expr->call.callee->tokens;
    if (callee.function && has_twin(twins, callee.function, editor->caller))
        call_twin(editor, expr, callee.function);
    else if (editor->caution == WARY && callee.kind == CALLEE_EXTERNAL)
        rewrite_replace(twins->unguarded, name,
                        arena_format(arena, "MC_CALL_WARILY(%s)", callee.symbol->name));
    else if (editor->caution == WARY && callee.kind == CALLEE_POINTER)
        rewrite_wrap(twins->unguarded, name, "MC_CALL_QUIET(", ")");
}

static bool edit_expr(struct expr *expr, void *context)
{
    struct call_editor *editor = context;
    walk_expr_children(&(struct visitor){.expr = edit_expr, .context = editor}, expr);
    if (expr->kind == EXPR_CALL)
        edit_call(editor, expr);
    test_offset(editor->twins->unguarded, editor->twins->program, expr);
    return false;
}

void edit_calls_in_stmt(struct call_editor *editor, const struct stmt *stmt)
{
    walk_stmt(&(struct visitor){.expr = edit_expr, .context = editor}, stmt);
}

void edit_calls_in_expr(struct call_editor *editor, const struct expr *expr)
{
    walk_expr(&(struct visitor){.expr = edit_expr, .context = editor}, expr);
}

/* ---- Definitions */

static void edit_body(struct rewrite *rewrite, void *context)
{
    struct call_editor *editor = context;
    keep_function_name(rewrite, editor->twins->program->unit, editor->caller);
    edit_calls_in_stmt(editor, editor->caller->body);
}

static void write_twin(struct twins *twins, const struct symbol *function, enum caution caution)
{
    const struct unit *unit = twins->program->unit;
    struct call_editor editor = {.twins = twins, .caller = function, .caution = caution};
    const char *heading = heading_like(unit, function, twin_name(unit->arena, function, caution),
                                       caution == WARY ? "int *mc_left" : NULL, (expr_list){0});
    const char *body = rewrite_copy(twins->unguarded, function->body->tokens, edit_body, &editor);
    rewrite_after(twins->rewrite, function->definition.last,
                  arena_format(unit->arena, "\n\nstatic __inline__ %s\n%s", heading, body));
}

void write_twins(struct twins *twins)
{
    /* Each may add to the lists, though a bare one never calls a wary one. */
    for (int caution = WARY; caution >= BARE; caution--)
        for (int i = 0; i < twins->wanted[caution].count; i++)
            write_twin(twins, twins->wanted[caution].items[i], caution);
}
