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

#include <string.h>

void open_table(struct site *site, const char *type, const char *field)
{
    text_line(&site->tables, "%s mc_%s[] = {", type, field);
    site->tables.indent++;
}

static void end_table(struct site *site)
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

/* 1 + the level of the loop's grid that counts as this one of a kernel's does, or 0. */
static int level_followed(const struct grid *grid, const struct grid_level *own)
{
    for (int at = 0; at < grid->levels.count; at++) {
        const struct grid_level *level = &grid->levels.items[at];
        if (level != own && level->loop->var == own->loop->var &&
            level->is_ragged == own->is_ragged)
            return at + 1;
    }
    return 0;
}

static void print_levels(struct site *site, const struct grid *grid)
{
    VEC_EACH (level, grid->levels) {
        name_expr(site, arena_format(site->arena, "%s_count", level->loop->var->name),
                  level->count);
        struct fields fields = {.arena = site->arena};
        add_field(&fields, "first", host_expr(site, level->first));
        add_field(&fields, "step", host_expr(site, level->step));
        add_field(&fields, "count", host_expr(site, level->count));
        add_number(&fields, "index_size", level->loop->var->type->size);
        add_number(&fields, "follows", level_followed(&site->compiled->grid, level));
        add_number(&fields, "lead", level->lead);
        print_fields(&site->tables, "", &fields,
                     arena_format(site->arena, ", /* %s */", level->loop->var->name));
    }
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

/* ---- Kernels */

static const char *scratch_of(struct site *site, const struct kernel *kernel)
{
    string_list items = {0};
    VEC_EACH (scratch, kernel->scratch) {
        const char *per_block = host_expr(site, scratch->bytes_per_block);
        const char *per_thread = host_expr(site, scratch->bytes_per_thread);
        VEC_PUSH(site->arena, items,
                 arena_format(site->arena, "{%s, %s}", per_block ? per_block : "0",
                              per_thread ? per_thread : "0"));
    }
    return array_literal(site->arena, "struct mc_scratch", items);
}

static const char *tables_of(struct site *site, const struct kernel *kernel)
{
    string_list items = {0};
    VEC_EACH (table, kernel->tables) {
        const char *offset = host_expr(site, table->offset);
        VEC_PUSH(site->arena, items,
                 arena_format(site->arena, "{(const char *)%s + (%s), %d}",
                              host_var(site, table->array->var), offset ? offset : "0",
                              (int)table->var->type->size));
    }
    return array_literal(site->arena, "struct mc_value", items);
}

static bool same_grid(const struct grid *a, const struct grid *b)
{
    if (!a || a->levels.count != b->levels.count)
        return false;
    for (int i = 0; i < a->levels.count; i++) {
        const struct grid_level *x = &a->levels.items[i], *y = &b->levels.items[i];
        if (!ir_equal(x->first, y->first) || !ir_equal(x->step, y->step) ||
            !ir_equal(x->count, y->count) || x->loop->var != y->loop->var)
            return false;
    }
    return true;
}

/* Kernels with equal grids of their own share the table of the first. */
static int first_with_grid(const struct compiled_loop *compiled, const struct grid *grid)
{
    int first = 0;
    while (!same_grid(compiled->kernels.items[first]->grid, grid))
        first++;
    return first;
}

static bool has_own_accesses(const struct kernel *kernel)
{
    return kernel->footprint && kernel->footprint->boxes.count > 0;
}

static int first_with_footprint(const struct compiled_loop *compiled, const struct kernel *kernel)
{
    int first = 0;
    while (compiled->kernels.items[first]->footprint != kernel->footprint)
        first++;
    return first;
}

/* A conjunction, with one term on each line. */
static const char *condition_lines(struct site *site, const struct ir_expr *condition)
{
    if (condition->kind == IR_BINARY && condition->op == IR_AND) {
        const char *first = condition_lines(site, condition->operands[0]);
        return arena_format(site->arena, "%s &&\n          %s", first,
                            condition_lines(site, condition->operands[1]));
    }
    bool binds_loosely =
        condition->kind == IR_SELECT || (condition->kind == IR_BINARY && condition->op == IR_OR);
    return arena_format(site->arena, binds_loosely ? "(%s)" : "%s", host_expr(site, condition));
}

/* The same without branches: with hundreds of kernels on trial, they take cc ten times as long. */
static const char *flat_condition(struct site *site, const struct ir_expr *condition)
{
    if (condition->kind != IR_BINARY || condition->op != IR_AND)
        return arena_format(site->arena, "!!(%s)", host_expr(site, condition));
    const char *first = flat_condition(site, condition->operands[0]);
    return arena_format(site->arena, "%s & %s", first,
                        flat_condition(site, condition->operands[1]));
}

static void print_choice(struct site *site, int index)
{
    struct arena *arena = site->arena;
    const struct kernel *kernel = site->compiled->kernels.items[index];
    struct fields fields = {.arena = arena};
    add_field(&fields, "suits",
              !kernel->suits        ? "1"
              : kernel->is_on_trial ? flat_condition(site, kernel->suits)
                                    : condition_lines(site, kernel->suits));
    add_field(&fields, "inner_count", host_expr(site, kernel->inner_count));
    if (kernel->grid) {
        add_field(
            &fields, "levels",
            arena_format(arena, "mc_levels_%d", first_with_grid(site->compiled, kernel->grid)));
        add_number(&fields, "level_count", kernel->grid->levels.count);
    }
    if (has_own_accesses(kernel)) {
        add_field(
            &fields, "accesses",
            arena_format(arena, "mc_accesses_%d", first_with_footprint(site->compiled, kernel)));
        add_number(&fields, "access_count", kernel->footprint->boxes.count);
    }
    if (kernel->combine)
        add_field(&fields, "combine_blocks", host_expr(site, kernel->combine->combine_blocks));
    add_field(&fields, "scratch", scratch_of(site, kernel));
    add_number(&fields, "scratch_count", kernel->scratch.count);
    add_field(&fields, "tables", tables_of(site, kernel));
    add_number(&fields, "table_count", kernel->tables.count);
    print_fields(&site->tables, "", &fields, arena_format(arena, ", /* %s */", kernel->name));
}

static void describe_own_grid(struct site *site, int index)
{
    const struct kernel *kernel = site->compiled->kernels.items[index];
    if (first_with_grid(site->compiled, kernel->grid) == index) {
        open_table(site, "const struct mc_level", arena_format(site->arena, "levels_%d", index));
        print_levels(site, kernel->grid);
        end_table(site);
    }
    if (has_own_accesses(kernel) && first_with_footprint(site->compiled, kernel) == index) {
        open_table(site, "const struct mc_access", arena_format(site->arena, "accesses_%d", index));
        print_footprint(site, kernel->footprint);
        end_table(site);
    }
}

static void describe_kernels(struct site *site)
{
    const struct compiled_loop *compiled = site->compiled;
    for (int i = 0; i < compiled->kernels.count; i++)
        if (compiled->kernels.items[i]->grid)
            describe_own_grid(site, i);
    open_table(site, "const struct mc_choice", "choices");
    for (int i = 0; i < compiled->kernels.count; i++)
        print_choice(site, i);
    close_table(site, "choices", NULL);
}

/* ---- The whole site */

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

void write_launch(struct rewrite *rewrite, const struct unit *unit,
                  const struct compiled_loop *compiled)
{
    const struct nest *nest = compiled->nest;
    struct text before = {.arena = unit->arena}, after = {.arena = unit->arena, .indent = 1};
    text_line(&before, "{ /* The parallel loop of line %d: libmc chooses where it runs. */",
              compiled->loop->loc.line);
    before.indent++;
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
