#include "codegen/host/guards/clones.h"

#include "parser/walk.h"

#include <string.h>

static bool is_token(const struct tokens *tokens, int at, const char *text)
{
    return strcmp(tokens->items[at].text, text) == 0;
}

/* The tokens between the parentheses, if another function can have them too. */
static bool find_parameters(const struct tokens *tokens, const struct symbol *function,
                            struct token_range *list)
{
    int at = function->token + 1;
    while (is_token(tokens, at, ")"))
        at++;
    if (function->type->is_variadic || !is_token(tokens, at, "("))
        return false;
    list->first = at + 1;
    for (int depth = 1; depth > 0;) {
        at++;
        depth += is_token(tokens, at, "(") - is_token(tokens, at, ")");
    }
    list->last = at - 1;
    VEC_EACH (parameter, function->parameters)
        if (!(*parameter)->name)
            return false;
    /* An old-style definition declares its parameters after the list. */
    return function->parameters.count == 0 ||
           !is_token(tokens, function->body->tokens.first - 1, ";");
}

static bool can_be_spelled(const struct type *type)
{
    for (; type && !type->alias; type = type->base)
        if (type->tag && !type->tag->name)
            return false;
    return true;
}

/* The parameters, with 1 in place of each of these lengths. */
static const char *parameters_text(const struct unit *unit, struct token_range list,
                                   expr_list dropped)
{
    struct text out = {.arena = unit->arena};
    for (int at = list.first; at <= list.last; at++)
        VEC_EACH (length, dropped)
            if ((*length)->tokens.first == at) {
                const struct token_range before = {list.first, at - 1};
                text_print(&out, "%s1", tokens_text(unit->arena, &unit->tokens, before));
                at = list.first = (*length)->tokens.last + 1;
            }
    text_print(&out, "%s", tokens_text(unit->arena, &unit->tokens, list));
    return text_string(&out);
}

const char *heading_like(const struct unit *unit, const struct symbol *function, const char *name,
                         const char *first_parameter, expr_list dropped_lengths)
{
    struct arena *arena = unit->arena;
    struct token_range list;
    if (!find_parameters(&unit->tokens, function, &list) || !can_be_spelled(function->type->base))
        return NULL;
    const char *parameters = first_parameter ? first_parameter : "void";
    if (function->parameters.count > 0) {
        const char *own = parameters_text(unit, list, dropped_lengths);
        parameters = first_parameter ? arena_format(arena, "%s, %s", first_parameter, own) : own;
    }
    return type_spelling(arena, function->type->base,
                         arena_format(arena, "%s(%s)", name, parameters));
}

static bool find_static_variable(struct stmt *stmt, void *context)
{
    bool *found = context;
    if (stmt->kind == STMT_DECLARATION)
        VEC_EACH (declared, stmt->declared)
            *found |= (*declared)->declaration == stmt && (*declared)->kind == SYMBOL_VARIABLE &&
                      (*declared)->storage != STORAGE_AUTOMATIC;
    return !*found;
}

bool can_copy_body(const struct rewrite *rewrite, const struct unit *unit,
                   const struct symbol *function)
{
    if (!rewrite_can_copy(rewrite, function->body->tokens) ||
        !heading_like(unit, function, function->name, NULL, (expr_list){0}))
        return false;
    bool has_state = false;
    walk_stmt(&(struct visitor){.stmt = find_static_variable, .context = &has_state},
              function->body);
    return !has_state;
}

void keep_function_name(struct rewrite *rewrite, const struct unit *unit,
                        const struct symbol *function)
{
    for (int at = function->body->tokens.first; at < function->body->tokens.last; at++)
        if (token_names_its_function(&unit->tokens.items[at]))
            rewrite_replace(rewrite, (struct token_range){at, at},
                            arena_format(unit->arena, "\"%s\"", function->name));
}
