#include "codegen/host/guards/entries.h"

#include "analysis/host/manner.h"
#include "codegen/host/fields.h"
#include "codegen/host/guards/clones.h"
#include "codegen/host/guards/hoisted.h"
#include "codegen/host/guards/lengths.h"

bool asks_for_its_caller(const struct host_function *function)
{
    return (function->reach & REACH_LAUNCH) && function->has_unknown_callers &&
           !is_main_function(function->symbol);
}

static const char *forwarding_call(struct arena *arena, const struct symbol *function)
{
    struct text call = {.arena = arena};
    text_print(&call, "(%s)(", function->name);
    for (int i = 0; i < function->parameters.count; i++)
        text_print(&call, "%s%s", i > 0 ? ", " : "", function->parameters.items[i]->name);
    text_print(&call, ")");
    return text_string(&call);
}

/* What the second entry does before it calls the function. */
static string_list entry_steps(const struct host_program *program,
                               const struct host_function *function)
{
    struct arena *arena = program->unit->arena;
    string_list steps = {0};
    if (asks_for_its_caller(function)) {
        VEC_PUSH(arena, steps, "MC_CALLER_IS_KNOWN = 1");
    } else if (!function->guards_itself) {
        struct effects effects = body_effects(program, function->symbol);
        steps = guard_calls(arena, &effects, false);
    }
    return steps;
}

/* Null if there can be none: other files then take the function for unknown code. */
static const char *second_entry(const struct host_program *program,
                                const struct host_function *function, const char *guarded_body)
{
    struct arena *arena = program->unit->arena;
    const struct symbol *symbol = function->symbol;
    const char *storage = symbol->linkage == LINKAGE_EXTERNAL ? "" : "static ";
    string_list steps = entry_steps(program, function);
    if (steps.count == 0)
        return arena_format(arena, " %sMC_SAME_ENTRY(%s);", storage, symbol->name);

    const char *heading =
        heading_like(program->unit, symbol, arena_format(arena, "mc_entry_%s", symbol->name), NULL,
                     has_plain_lengths(program, function) ? (expr_list){0} : function->lengths);
    VEC_EACH (parameter, symbol->parameters)
        if ((*parameter)->name == symbol->name)
            return NULL;
    if (!heading)
        return NULL;
    if (guarded_body)
        return arena_format(arena, "\n\n%s%s\n%s", storage, heading, guarded_body);
    return arena_format(
        arena, "\n\n%s%s\n{\n    %s%s%s;\n}", storage, heading, join_calls(arena, steps, ";\n    "),
        symbol->type->base->kind == TYPE_VOID ? "" : "return ", forwarding_call(arena, symbol));
}

/* mc_preparer_f of rt/mc_calls.h. */
static void print_preparer(struct text *out, const struct host_program *program,
                           const struct symbol *function)
{
    VEC_EACH (parameter, function->parameters)
        if (type_is_record((*parameter)->type))
            return;
    const struct effects effects = repeated_effects(program, function);
    text_line(out, "\nint mc_preparer_%s(const long *mc_given)\n{", function->name);
    for (int i = 0; i < function->parameters.count; i++)
        if (function->parameters.items[i]->type->kind == TYPE_POINTER)
            text_line(out, "const void *%s = (const void *)mc_given[%d];",
                      function->parameters.items[i]->name, i + 1);
    if (effects.everything != USE_NONE)
        text_line(out, "if (!%s) return 0;",
                  cost_test(out->arena, effects.everything, "MC_ANY_POINTER", "*mc_given"));
    VEC_EACH (touch, effects.touches)
        if (!affine_is_fixed(&touch->offset) || touch->base.rows)
            text_line(out, "if (!%s) return 0;",
                      cost_test(out->arena, touch->use,
                                touch->base.rows ? "MC_ANY_POINTER" : touch->base.text,
                                "*mc_given"));
    text_print(out, "%sreturn 1;\n}",
               join_calls(out->arena, guard_calls(out->arena, &effects, false), ";\n"));
}

static const char *manner_text(struct arena *arena, struct manner manner)
{
    const char *flags = with_flag(arena, "", manner.may_launch, "MC_MAY_LAUNCH");
    flags = with_flag(arena, flags, manner.needs_entry, "MC_NEEDS_ENTRY");
    flags = with_flag(arena, flags, manner.use == USE_READ, "MC_READS_ARGUMENTS");
    flags = with_flag(arena, flags, manner.use == USE_WRITE, "MC_WRITES_ARGUMENTS");
    flags = with_flag(arena, flags, manner.reaches_further, "MC_REACHES_FURTHER");
    flags = with_flag(arena, flags, manner.touches_data, "MC_TOUCHES_DATA");
    flags = with_flag(arena, flags, manner.stored & HOLDS_INTEGERS, "MC_STORES_INTEGERS");
    flags = with_flag(arena, flags, manner.stored & HOLDS_POINTERS, "MC_STORES_POINTERS");
    flags = with_flag(arena, flags, manner.stores_statics, "MC_STORES_STATICS");
    return *flags ? flags : "0";
}

/* Whether other files may name it, or anything may call it through a pointer. */
static bool needs_second_entry(const struct unit *unit, const struct symbol *function)
{
    if (function->is_inline_only || function->is_weak || function->link_name)
        return false;
    return function->linkage == LINKAGE_EXTERNAL ||
           (function->is_address_taken && unit->tokens.items[function->token].in_main_file);
}

bool wants_guarded_body(const struct host_program *program, const struct host_function *function)
{
    return !function->guards_itself && needs_second_entry(program->unit, function->symbol) &&
           has_plain_lengths(program, function) && is_accessor(program, function->symbol) &&
           find_manner(program, function).reaches_further;
}

/* Other code calls the function itself, with no guard, while mc.h may keep data on a device. */
static void guard_kept_data(struct rewrite *rewrite, const struct host_program *program,
                            const struct host_function *function)
{
    struct arena *arena = program->unit->arena;
    if (function->guards_itself || asks_for_its_caller(function))
        return;
    const char *keeps_data = program->includes_mc_h ? "MC_KEEPS_DATA" : "MC_LIBRARY_KEEPS_DATA";
    guard_lengths(rewrite, program, function, keeps_data);
    string_list steps = entry_steps(program, function);
    if (steps.count > 0)
        rewrite_after(
            rewrite, function->symbol->body->tokens.first,
            arena_format(arena, " if (%s) { %s}", keeps_data, join_calls(arena, steps, "; ")));
}

void write_entries(struct rewrite *rewrite, const struct host_program *program,
                   const struct host_function *function, const char *guarded_body)
{
    struct text out = {.arena = program->unit->arena};
    const struct symbol *symbol = function->symbol;
    if (is_main_function(symbol)) {
        if (function->reach & REACH_LAUNCH)
            rewrite_after(rewrite, symbol->body->tokens.first, " MC_MAIN;");
        return;
    }
    if (asks_for_its_caller(function))
        rewrite_after(rewrite, symbol->body->tokens.first, " MC_ANY_CALLER;");
    const char *entry = needs_second_entry(program->unit, symbol)
                            ? second_entry(program, function, guarded_body)
                            : NULL;
    if (!entry)
        return;
    guard_kept_data(rewrite, program, function);
    const struct manner manner = find_manner(program, function);
    text_print(&out, "%s\n%sMC_MANNER(%s, %s);", entry,
               symbol->linkage == LINKAGE_EXTERNAL ? "" : "static ", symbol->name,
               manner_text(out.arena, manner));
    if (manner.reaches_further && symbol->linkage == LINKAGE_EXTERNAL)
        print_preparer(&out, program, symbol);
    if (symbol->is_address_taken)
        text_print(&out, "\nMC_TARGET(%s);", symbol->name);
    rewrite_after(rewrite, symbol->definition.last, text_string(&out));
}

void print_outside_targets(struct text *out, const struct host_program *program)
{
    VEC_EACH (function, program->pointed_to)
        text_line(out, "MC_OUTSIDE_TARGET(%s);", (*function)->name);
}
