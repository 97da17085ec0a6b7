#include "codegen/host/guards.h"

#include "analysis/host/guarding.h"
#include "codegen/host/guards/clones.h"
#include "codegen/host/guards/entries.h"
#include "codegen/host/guards/hoisted.h"
#include "codegen/host/guards/lengths.h"
#include "codegen/host/guards/library_calls.h"
#include "codegen/host/guards/offsets.h"
#include "codegen/host/guards/placer.h"

static void guard_in_front(struct placer *placer, const struct stmt *stmt, struct effects effects)
{
    string_list calls = guard_calls(placer->arena, &effects, placer->device_is_empty);
    if (calls.count == 0)
        return;
    const char *quiet = (effects.reach & REACH_UNKNOWN) && !placer->device_is_empty
                            ? quiet_guards(placer->twins, placer->function, stmt)
                            : NULL;
    if (quiet)
        calls.items[0] = arena_format(placer->arena, "%s%s", quiet, calls.items[0]);
    bool needs_braces = stmt->parent->kind != STMT_BLOCK || stmt->parent->construct;
    rewrite_before_statement(placer->rewrite, stmt->tokens.first,
                             arena_format(placer->arena, "%s%s", needs_braces ? "{\n" : "",
                                          join_calls(placer->arena, calls, ";\n")));
    if (needs_braces)
        rewrite_after(placer->rewrite, stmt->tokens.last, "\n}");
    /* An OpenMP construct may be only the spare version of a region; codegen/openmp/ knows. */
    if (placer->device_is_empty || stmt->construct)
        return;
    if (effects.reach & REACH_UNKNOWN)
        explain_unknown_calls(placer->movement, stmt);
    explain_effects(placer->movement, stmt->loc, &effects);
}

/* One more cleanup, declared last so that it runs first. */
static void guard_cleanup(struct placer *placer, const struct stmt *declaration)
{
    bool is_in_block = declaration->parent->kind == STMT_BLOCK;
    const char *guard = arena_format(placer->arena, "MC_BEFORE_CLEANUP(%s)", new_temporary(placer));
    if (is_in_block)
        rewrite_after(placer->rewrite, declaration->tokens.last,
                      arena_format(placer->arena, " char %s;", guard));
    else /* The head of a `for` has room for only one declaration. */
        rewrite_before(placer->rewrite, declaration->tokens.last,
                       arena_format(placer->arena, ", %s", guard));
}

void guard_statement(struct placer *placer, const struct stmt *stmt)
{
    const struct host_program *program = placer->program;
    const struct symbol *function = placer->function->symbol;
    const struct stmt *outer = placer->stmt;
    placer->stmt = placer->movement->stmt = stmt;
    bool is_once = is_guarded_once(program, placer->function, stmt);
    const char *copy = is_once && placer->device_is_empty
                           ? NULL
                           : unguarded_copy(placer->twins, placer->function, stmt);
    if (is_parallel_loop(stmt)) {
        guard_in_front(placer, stmt, header_effects(program, function, stmt));
        placer->device_is_empty = false;
    } else if (is_once && !copy) {
        test_offsets_in(placer->rewrite, program, stmt);
        guard_in_front(placer, stmt, loop_effects(program, function, stmt));
    } else if (stmt->kind == STMT_ASM) {
        guard_in_front(placer, stmt, (struct effects){.everything = USE_WRITE});
    } else {
        if (placer->device_is_empty && stmt->kind != STMT_BLOCK)
            placer->device_is_empty = !(stmt_reach(program, stmt) & REACH_LAUNCH);
        guard_parts(placer, stmt);
        if (copy)
            rewrite_before(placer->rewrite, stmt->tokens.first, copy);
        if (declares_cleanup(stmt))
            guard_cleanup(placer, stmt);
    }
    placer->stmt = placer->movement->stmt = outer;
}

/* Whether the text of `main` up to its first launch runs before any launch. */
static bool starts_with_empty_device(const struct host_function *function)
{
    VEC_EACH (jump, function->jumps)
        if (jump->from < 0 || jump->from > jump->to)
            return false;
    return is_main_function(function->symbol) && !function->is_called;
}

static void guard_body(struct rewrite *rewrite, void *context)
{
    struct placer *placer = context;
    keep_function_name(rewrite, placer->program->unit, placer->function->symbol);
    guard_statement(placer, placer->function->symbol->body);
}

static void guard_function(struct placer *placer)
{
    const struct host_function *function = placer->function;
    const struct stmt *body = function->symbol->body;
    const bool is_copied = wants_guarded_body(placer->program, function) &&
                           can_copy_body(placer->rewrite, placer->program->unit, function->symbol);
    write_entries(placer->rewrite, placer->program, function,
                  is_copied ? rewrite_copy(placer->rewrite, body->tokens, guard_body, placer)
                            : NULL);
    if (asks_for_its_caller(function))
        explain_return(placer->movement, function->symbol);
    if (function->guards_itself) {
        guard_lengths(placer->rewrite, placer->program, function, NULL);
        guard_statement(placer, body);
    } else {
        test_offsets_in(placer->rewrite, placer->program, body);
    }
}

void place_guards(struct rewrite *rewrite, const struct host_program *program,
                  struct text *explanation)
{
    struct movement movement = {.program = program, .out = explanation};
    VEC_EACH (symbol, program->unit->functions)
        if (may_run(host_function(program, *symbol)))
            edit_library_calls(rewrite, &movement, (*symbol)->body);
    struct twins twins = twins_new(program, rewrite);
    VEC_EACH (symbol, program->unit->functions) {
        const struct host_function *function = host_function(program, *symbol);
        if (may_run(function))
            guard_function(&(struct placer){
                .arena = program->unit->arena,
                .rewrite = rewrite,
                .program = program,
                .movement = &movement,
                .twins = &twins,
                .function = function,
                .device_is_empty = starts_with_empty_device(function),
            });
    }
    write_twins(&twins);
}
