#include "codegen/host/entries.h"

#include "analysis/host/manner.h"
#include "codegen/host/guard_calls.h"

#include <string.h>

bool asks_for_its_caller(const struct host_function *function)
{
    return (function->reach & REACH_LAUNCH) && function->has_unknown_callers &&
           !is_main_function(function->symbol);
}

static bool is_token(const struct tokens *tokens, int at, const char *text)
{
    return strcmp(tokens->items[at].text, text) == 0;
}

/* The function's parameter list with its parentheses, if another function can have the same one
 * and pass it all on. Otherwise null. */
static const char *parameter_list(const struct unit *unit, const struct symbol *function)
{
    const struct tokens *tokens = &unit->tokens;
    struct token_range list = {.first = function->token + 1};
    while (is_token(tokens, list.first, ")"))
        list.first++;
    if (function->type->is_variadic || !is_token(tokens, list.first, "("))
        return NULL;
    list.last = list.first;
    for (int depth = 1; depth > 0;) {
        list.last++;
        depth += is_token(tokens, list.last, "(") - is_token(tokens, list.last, ")");
    }
    /* An old-style definition declares its parameters after the list. */
    if (function->parameters.count > 0 && is_token(tokens, function->body->tokens.first - 1, ";"))
        return NULL;
    VEC_EACH (parameter, function->parameters)
        if (!(*parameter)->name)
            return NULL;
    return tokens_text(unit->arena, tokens, list);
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

static bool can_be_spelled(const struct type *type)
{
    for (; type && !type->alias; type = type->base)
        if (type->tag && !type->tag->name)
            return false;
    return true;
}

/* What the second entry does before it calls the function. */
static string_list entry_steps(const struct host_program *program,
                               const struct host_function *function)
{
    struct arena *arena = program->unit->arena;
    string_list steps = {0};
    if (asks_for_its_caller(function)) {
        VEC_PUSH(arena, steps, "mc_caller_is_known = 1");
    } else if (!function->guards_itself) {
        struct effects effects = body_effects(program, function->symbol);
        steps = guard_calls(arena, &effects, false);
    }
    return steps;
}

/* Null if there can be none: other files then take the function for unknown code. */
static const char *second_entry(const struct host_program *program,
                                const struct host_function *function)
{
    struct arena *arena = program->unit->arena;
    const struct symbol *symbol = function->symbol;
    const char *storage = symbol->linkage == LINKAGE_EXTERNAL ? "" : "static ";
    string_list steps = entry_steps(program, function);
    if (steps.count == 0)
        return arena_format(arena, " %sMC_SAME_ENTRY(%s);", storage, symbol->name);

    const char *parameters = parameter_list(program->unit, symbol);
    const struct type *result = symbol->type->base;
    VEC_EACH (parameter, symbol->parameters)
        if ((*parameter)->name == symbol->name)
            return NULL;
    if (!parameters || !can_be_spelled(result))
        return NULL;
    const char *declarator = arena_format(arena, "mc_entry_%s%s", symbol->name, parameters);
    return arena_format(arena, "\n\n%s%s\n{\n    %s%s%s;\n}", storage,
                        type_spelling(arena, result, declarator),
                        join_calls(arena, steps, ";\n    "),
                        result->kind == TYPE_VOID ? "" : "return ", forwarding_call(arena, symbol));
}

static const char *manner_text(struct arena *arena, struct manner manner)
{
    const char *const flags[] = {
        manner.may_launch ? "MC_MAY_LAUNCH" : NULL,
        manner.needs_entry ? "MC_NEEDS_ENTRY" : NULL,
        manner.arguments == USE_READ ? "MC_READS_ARGUMENTS" : NULL,
        manner.arguments == USE_WRITE ? "MC_WRITES_ARGUMENTS" : NULL,
        manner.touches_data ? "MC_TOUCHES_DATA" : NULL,
        manner.stored & HOLDS_INTEGERS ? "MC_STORES_INTEGERS" : NULL,
        manner.stored & HOLDS_POINTERS ? "MC_STORES_POINTERS" : NULL,
        manner.stores_statics ? "MC_STORES_STATICS" : NULL,
    };
    const char *text = NULL;
    for (int i = 0; i < COUNT_OF(flags); i++)
        if (flags[i])
            text = text ? arena_format(arena, "%s | %s", text, flags[i]) : flags[i];
    return text ? text : "0";
}

/* Whether other files may name it, or anything may call it through a pointer. */
static bool needs_second_entry(const struct unit *unit, const struct symbol *function)
{
    if (function->is_inline_only || function->is_weak || function->link_name)
        return false;
    return function->linkage == LINKAGE_EXTERNAL ||
           (function->is_address_taken && unit->tokens.items[function->token].in_main_file);
}

void write_entries(struct rewrite *rewrite, const struct host_program *program,
                   const struct host_function *function)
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
    const char *entry =
        needs_second_entry(program->unit, symbol) ? second_entry(program, function) : NULL;
    if (!entry)
        return;
    text_print(&out, "%s\n%sMC_MANNER(%s, %s);", entry,
               symbol->linkage == LINKAGE_EXTERNAL ? "" : "static ", symbol->name,
               manner_text(out.arena, find_manner(program, function)));
    if (symbol->is_address_taken)
        text_print(&out, "\nMC_TARGET(%s);", symbol->name);
    rewrite_after(rewrite, symbol->definition.last, text_string(&out));
}

void print_outside_targets(struct text *out, const struct host_program *program)
{
    VEC_EACH (function, program->pointed_to)
        text_line(out, "MC_OUTSIDE_TARGET(%s);", (*function)->name);
}
