#include "codegen/host/launch.h"

#include "analysis/footprint.h"
#include "analysis/nest.h"
#include "analysis/work.h"
#include "codegen/device/host_expr.h"
#include "codegen/host/cpu_loop.h"
#include "codegen/host/launch/site.h"
#include "codegen/host/replay.h"
#include "codegen/host/rewrite.h"
#include "ir/walk.h"
#include "parser/walk.h"

#include <string.h>

void open_table(struct site *site, const char *type, const char *field)
{
    text_line(&site->tables, "%s mc_%s[] = {", type, field);
    site->tables.indent++;
}

void end_table(struct site *site)
{
    site->tables.indent--;
    text_line(&site->tables, "};");
}

void close_table(struct site *site, const char *field, const char *count_field)
{
    end_table(site);
    add_field(&site->launch, field, arena_format(site->arena, "mc_%s", field));
    if (count_field)
        add_field(&site->launch, count_field, arena_format(site->arena, "MC_COUNT(mc_%s)", field));
}

static void describe_values(struct site *site)
{
    if (site->compiled->loop->values.count == 0)
        return;
    open_table(site, "const struct mc_value", "values");
    VEC_EACH (value, site->compiled->loop->values) {
        const struct ir_var *var = (*value)->var;
        text_line(&site->tables, "MC_VALUE(%s, %s),", print_host_type(site->arena, var->type),
                  host_var(site, var));
    }
    close_table(site, "values", "value_count");
}

static void describe_clauses(struct site *site)
{
    const struct directive *directive = site->compiled->nest->directive;
    if (directive->condition)
        add_field(&site->launch, "declined",
                  arena_format(site->arena, "!(%s)", expr_text(site->unit, directive->condition)));
    string_list sizes = {0};
    for (int axis = 0; axis < directive->block_count; axis++)
        VEC_PUSH(site->arena, sizes, expr_text(site->unit, directive->block[axis]));
    if (sizes.count > 0)
        add_field(&site->launch, "block", braced(site->arena, sizes));
}

/* A loop with an obstacle may have bounds that the IR could not express. */
static bool has_grid(const struct compiled_loop *compiled)
{
    if (!compiled->footprint)
        return false;
    const struct grid_level *level = &compiled->grid.levels.items[0];
    return !compiled->loop->obstacle || is_invariant(level->count);
}

/* The declarations that end with the struct mc_launch. */
static const char *describe_launch(const struct unit *unit, const struct compiled_loop *compiled)
{
    struct arena *arena = unit->arena;
    struct site site = {.arena = arena, .unit = unit, .compiled = compiled};
    site.operands.arena = site.tables.arena = site.launch.arena = arena;
    add_field(&site.launch, "loop", arena_format(arena, "&mc_loop_%s", compiled->loop->name));
    describe_clauses(&site);
    describe_starts(&site);
    if (has_grid(compiled)) {
        open_table(&site, "const struct mc_level", "levels");
        print_levels(&site, &compiled->grid);
        close_table(&site, "levels", "level_count");
        describe_memory(&site);
    }
    if (compiled->loop->needs && has_grid(compiled) && is_invariant(compiled->loop->needs))
        add_field(&site.launch, "unfit",
                  arena_format(arena, "%s ? 0 : %s", host_expr(&site, compiled->loop->needs),
                               quoted(arena, compiled->loop->unfit_reason)));
    if (compiled->accesses && !compiled->loop->obstacle)
        add_field(&site.launch, "operations",
                  host_expr(&site, estimate_work(compiled->accesses, &compiled->grid)));
    if (has_replay(compiled))
        describe_values(&site);
    if (compiled->kernels.count > 0)
        describe_kernels(&site);
    add_number(&site.launch, "touches_unknown", !has_grid(compiled) || compiled->loop->obstacle);
    text_line(&site.tables, "struct mc_launch mc_this =");
    print_fields(&site.tables, "    ", &site.launch, ";");
    return arena_format(arena, "%s%s", text_string(&site.operands), text_string(&site.tables));
}

/* A launch takes the address of a reduction's variable, or of a result's. */
static void drop_register_keywords(struct rewrite *rewrite, const struct unit *unit,
                                   const struct nest *nest)
{
    VEC_EACH (variable, nest->variables) {
        if (!variable->symbol->is_register || variable->role == ROLE_VALUE ||
            variable->role == ROLE_INDEX)
            continue;
        int token = variable->symbol->token;
        while (token > 0 && strcmp(unit->tokens.items[token].text, "register") != 0)
            token--;
        if (token > 0)
            rewrite_replace(rewrite, (struct token_range){token, token}, "");
    }
}

struct callee_rescue {
    struct rewrite *rewrite;
    struct text *declarations;
    struct table declared;
};

/* A launch's locals would hide a function of the user's that has a name like `mc_step`. So the body
 * reaches it through a constant pointer, which is declared before them. */
static bool rescue_callee(struct expr *expr, void *context)
{
    struct callee_rescue *rescue = context;
    struct arena *arena = rescue->declarations->arena;
    const struct symbol *function = expr->kind == EXPR_NAME ? expr->symbol : NULL;
    if (!function || function->kind != SYMBOL_FUNCTION || !starts_with(function->name, "mc_") ||
        function->is_called_undeclared)
        return true;
    const char *pointer = arena_format(arena, "mc_users_%s", function->name);
    if (!table_get(&rescue->declared, function))
        text_line(rescue->declarations,
                  "__typeof__(%s) *const %s __attribute__((__unused__)) = %s;", function->name,
                  pointer, function->name);
    table_put(arena, &rescue->declared, function, function);
    rewrite_replace(rescue->rewrite, expr->tokens, arena_format(arena, "(*%s)", pointer));
    return true;
}

void write_launch(struct rewrite *rewrite, const struct unit *unit,
                  const struct compiled_loop *compiled)
{
    const struct nest *nest = compiled->nest;
    struct text before = {.arena = unit->arena}, after = {.arena = unit->arena, .indent = 1};
    text_line(&before, "{ /* The parallel loop of line %d: libmc chooses where it runs. */",
              compiled->loop->loc.line);
    before.indent++;
    struct callee_rescue rescue = {.rewrite = rewrite, .declarations = &before};
    walk_stmt(&(struct visitor){.expr = rescue_callee, .context = &rescue}, nest->body);
    print_loop_start(&before, unit, nest);
    text_print(
        &before, "%s",
        shield_from_macros(unit->arena, rewrite_macros(rewrite), describe_launch(unit, compiled)));
    text_line(&before, "int mc_threads = %s;",
              compiled->loop->is_serial_if_unfit
                  ? "mc_this.unfit ? mc_launch(&mc_this) > 0 : mc_launch(&mc_this)"
                  : "mc_launch(&mc_this)");
    text_line(&before, "while (mc_threads > 0) {");

    text_line(&after, "\n    mc_threads = mc_host_finished(&mc_this);");
    text_line(&after, "}");
    print_final_indices(&after, unit, nest);
    after.indent--;
    text_print(&after, "}");

    drop_register_keywords(rewrite, unit, nest);
    write_cpu_loop(rewrite, unit, nest);
    rewrite_wrap(rewrite, nest->directive->stmt->tokens, text_string(&before), text_string(&after));
}
