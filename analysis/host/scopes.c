#include "analysis/host/scopes.h"

#include "parser/walk.h"

#include <string.h>

/* Among the block's own statements; or null. */
static const struct stmt *first_declaration(const struct host_program *program,
                                            const struct stmt *block, const char *name)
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

static bool note_if_declaration(struct stmt *stmt, void *program)
{
    if (stmt->kind == STMT_DECLARATION)
        VEC_EACH (symbol, stmt->declared)
            note_declared(program, stmt, (*symbol)->name);
    return true;
}

/* The tree keeps no enumerators, so they are read from the tokens. Each is taken to be in scope
 * throughout the function. */
static void note_enumerators(struct host_program *program, const struct symbol *function)
{
    struct arena *arena = program->unit->arena;
    struct table *names = NEW(arena, struct table);
    bool in_enum = false;
    for (int at = function->definition.first; at < function->definition.last; at++) {
        const struct token *token = &program->unit->tokens.items[at];
        const char *text = token->text;
        if (*text == '{' &&
            (strcmp(token[-1].text, "enum") == 0 || strcmp(token[-2].text, "enum") == 0))
            in_enum = true;
        else if (*text == '}')
            in_enum = false;
        else if (in_enum && strchr("{,", *token[-1].text))
            table_put_text(arena, names, text, strlen(text), text);
    }
    table_put(arena, &program->enumerators, function, names);
}

void find_scopes(struct host_program *program)
{
    const struct visitor visitor = {.stmt = note_if_declaration, .context = program};
    VEC_EACH (function, program->unit->functions) {
        walk_stmt(&visitor, (*function)->body);
        note_enumerators(program, *function);
    }
}

static bool same_name(const struct symbol *a, const struct symbol *b)
{
    return a->name && b->name && strcmp(a->name, b->name) == 0;
}

static const struct symbol *declared_namesake(const struct stmt *stmt,
                                              const struct symbol *variable)
{
    if (stmt && stmt->kind == STMT_DECLARATION)
        VEC_EACH (declared, stmt->declared)
            if (same_name(*declared, variable))
                return *declared;
    return NULL;
}

/* What the variable's name means inside the function just before `where`, or null. */
static const struct symbol *local_namesake(const struct host_program *program,
                                           const struct symbol *function, const struct stmt *where,
                                           const struct symbol *variable)
{
    const struct symbol *found =
        declared_namesake(where->kind == STMT_FOR ? where->loop.init : where, variable);
    for (const struct stmt *inner = where; !found && inner->parent; inner = inner->parent) {
        const struct stmt *outer = inner->parent;
        if (outer->kind == STMT_FOR && outer->loop.init != inner)
            found = declared_namesake(outer->loop.init, variable);
        const struct stmt *declaration = first_declaration(program, outer, variable->name);
        if (declaration && declaration->tokens.first < inner->tokens.first)
            found = declared_namesake(declaration, variable);
    }
    VEC_EACH (parameter, function->parameters)
        if (!found && same_name(*parameter, variable))
            found = *parameter;
    return found;
}

bool is_in_scope(const struct host_program *program, const struct symbol *function,
                 const struct stmt *where, const struct symbol *variable)
{
    const struct table *enumerators = table_get(&program->enumerators, function);
    if (variable->name && table_get_text(enumerators, variable->name, strlen(variable->name)))
        return false;
    const struct symbol *found = local_namesake(program, function, where, variable);
    if (found || variable->linkage == LINKAGE_NONE)
        return found == variable;
    return variable->token < function->definition.first &&
           !function_around(program->unit, variable->token);
}
