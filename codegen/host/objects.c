#include "codegen/host/objects.h"

#include "analysis/host/escape.h"
#include "analysis/host/reach.h"
#include "parser/walk.h"

struct declarer {
    struct rewrite *rewrite;
    const struct host_program *program;
    const struct host_function *function;
};

/* An initialiser may make a struct with a flexible array member larger than its type. */
static bool has_true_size(const struct type *type)
{
    if (type->kind == TYPE_STRUCT && type->tag->members.count > 0)
        return has_true_size(VEC_LAST(type->tag->members)->type);
    return type_size(type) > 0 || type_has_variable_size(type);
}

/* The line that declares it, or null. */
static const char *declaration_text(const struct host_program *program,
                                    const struct symbol *variable)
{
    enum residence residence = variable_residence(program, variable);
    if (residence == RESIDENCE_NONE || !variable->name || !has_true_size(variable->type))
        return NULL;
    return arena_format(program->unit->arena, "%s(%s, %s);",
                        variable->storage == STORAGE_STATIC ? "MC_STATIC" : "MC_LOCAL",
                        variable->name,
                        residence == RESIDENCE_RESIDENT ? "MC_RESIDENT" : "MC_TRANSIENT");
}

static void declare_after(const struct declarer *declarer, int token, const struct symbol *variable)
{
    const char *text = declaration_text(declarer->program, variable);
    if (text)
        rewrite_after(declarer->rewrite, token,
                      arena_format(declarer->program->unit->arena, " %s", text));
}

/* Whether the end of the declaration's scope always follows its start, with a launch between. */
static bool can_be_entered_and_left(const struct declarer *declarer, const struct stmt *declaration)
{
    const struct stmt *block = declaration->parent;
    struct token_range scope = {declaration->tokens.last, block->tokens.last};
    return !is_jumped_into(declarer->function, scope) &&
           (stmt_reach(declarer->program, block) & (REACH_LAUNCH | REACH_UNKNOWN));
}

static bool declare_in(struct stmt *stmt, void *context)
{
    const struct declarer *declarer = context;
    if (stmt->kind != STMT_DECLARATION || stmt->parent->kind != STMT_BLOCK)
        return !is_parallel_loop(stmt);
    VEC_EACH (declared, stmt->declared) {
        const struct symbol *variable = *declared;
        if (variable->declaration != stmt || variable->linkage != LINKAGE_NONE ||
            variable_residence(declarer->program, variable) == RESIDENCE_NONE)
            continue;
        if (variable->storage == STORAGE_STATIC || can_be_entered_and_left(declarer, stmt))
            declare_after(declarer, stmt->tokens.last, variable);
    }
    return true;
}

void declare_locals(struct rewrite *rewrite, const struct host_program *program)
{
    VEC_EACH (symbol, program->unit->functions) {
        struct declarer declarer = {rewrite, program, host_function(program, *symbol)};
        if (!may_run(declarer.function))
            continue;
        VEC_EACH (parameter, (*symbol)->parameters)
            declare_after(&declarer, (*symbol)->body->tokens.first, *parameter);
        walk_stmt(&(struct visitor){.stmt = declare_in, .context = &declarer}, (*symbol)->body);
    }
}

/* Another file's variable is declared too if a loop may reach it, since that may be a `.c` file. */
static bool is_worth_declaring(const struct host_program *program, const struct symbol *global)
{
    if (global->is_weak || global->is_alias)
        return false;
    return global->is_defined || (table_get(&program->escaping, global) &&
                                  !function_around(program->unit, global->token));
}

void print_globals(struct text *out, const struct host_program *program)
{
    VEC_EACH (global, program->unit->globals) {
        const char *text = declaration_text(program, *global);
        if (text && is_worth_declaring(program, *global))
            text_line(out, "%s", text);
    }
}
