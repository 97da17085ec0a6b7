/* How the launch site names a variable. A called function may use a global that is hidden or not
 * yet declared where the loop stands, and the host then reaches it through IR_ADDRESS_OF. */
#include "kernel/lower/objects/objects.h"

#include <string.h>

static bool hides(const symbol_list *declared, const struct symbol *symbol)
{
    VEC_EACH (other, *declared)
        if (*other != symbol && strcmp((*other)->name, symbol->name) == 0)
            return true;
    return false;
}

static bool declaration_hides(const struct stmt *stmt, const struct symbol *symbol)
{
    return stmt && stmt->kind == STMT_DECLARATION && hides(&stmt->declared, symbol);
}

/* An enumerator's scope is not recorded, so any that comes before the loop may be in scope. */
static bool enumerator_may_hide(const struct lowering *l, const struct symbol *global)
{
    VEC_EACH (enumerator, l->nest->function->enumerators)
        if ((*enumerator)->token < l->nest->directive->tokens.first &&
            strcmp((*enumerator)->name, global->name) == 0)
            return true;
    return false;
}

static bool is_hidden(const struct lowering *l, const struct symbol *global)
{
    for (const struct stmt *at = l->nest->directive->stmt; at->parent; at = at->parent) {
        const struct stmt *around = at->parent;
        if (around->kind == STMT_FOR && declaration_hides(around->loop.init, global))
            return true;
        for (int i = 0; around->kind == STMT_BLOCK && around->block.items[i] != at; i++)
            if (declaration_hides(around->block.items[i], global))
                return true;
    }
    /* The launch site may also declare the outermost index. */
    return declaration_hides(l->nest->directive->body->loop.init, global) ||
           hides(&l->nest->function->parameters, global) || enumerator_may_hide(l, global);
}

bool is_visible_at_launch(const struct lowering *l, const struct symbol *symbol)
{
    /* The launch site has run the outermost loop's first clause, if that does more than usual. */
    const struct stmt *init = l->nest->directive->body->loop.init;
    if (init && symbol->declaration == init)
        return true;
    if (symbol->token > l->nest->directive->tokens.first)
        return false;
    if (!function_around(l->unit, symbol->token))
        return !is_hidden(l, symbol);
    return symbol->token > l->nest->function->definition.first;
}

/* An lvalue for a global that is out of scope, in a type that needs no declaration. */
static const char *reach_hidden(struct lowering *l, const struct symbol *global)
{
    const struct type *type = global->type;
    const char *pointer = "char (*)[]";
    if (type->kind == TYPE_POINTER)
        pointer = "void **";
    else if (type_is_integer(type) || type_is_floating(type))
        pointer = type_spelling(l->arena, type_basic(type->kind), "*");
    else if (type_is_complete(type))
        pointer = arena_format(l->arena, "char (*)[%ld]", (long)type_size(type));
    VEC_PUSH(l->arena, l->loop->hidden_globals, global->name);
    return arena_format(l->arena, "(*(%s)" IR_ADDRESS_OF "%s())", pointer, global->name);
}

bool has_host_name(const struct lowering *l, const struct symbol *symbol)
{
    return is_visible_at_launch(l, symbol) || !function_around(l->unit, symbol->token);
}

const char *host_name(struct lowering *l, const struct symbol *symbol)
{
    return is_visible_at_launch(l, symbol) ? symbol->name : reach_hidden(l, symbol);
}
