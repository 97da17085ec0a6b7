/* What a launch says of its grid and of each kernel: when it suits, and what it needs. */
#include "analysis/footprint.h"
#include "codegen/host/launch/site.h"
#include "ir/walk.h"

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

void print_levels(struct site *site, const struct grid *grid)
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

void describe_kernels(struct site *site)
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
