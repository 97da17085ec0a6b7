#include "kernel/passes/coarsen.h"

#include "kernel/passes/staging/speculate.h"
#include "kernel/passes/staging/stage.h"
#include "kernel/passes/widen.h"
#include "kernel/plan/cost.h"
#include "kernel/plan/staging/sites.h"

/* Of all the passes of a short loop inside a stage, for all copies, if it is to be unrolled. */
enum { MAX_JAMMED_LOOP_WORK = 3000 };

struct use_search {
    const struct accesses *accesses;
    const struct ir_var *var;
};

static bool needs_variable(const struct ir_expr *expr, void *context)
{
    const struct use_search *search = context;
    return expr->kind == IR_VAR &&
           (expr->var == search->var ||
            ir_mentions(table_get(&search->accesses->definitions, expr->var), search->var));
}

/* Whether the statement declares a local that `later` needs and cannot compute again. */
static bool crosses_cut(const struct builder *builder, const struct ir_stmt *stmt,
                        const ir_block *later)
{
    const struct accesses *accesses = builder->form->accesses;
    if (stmt->kind != IR_DECLARE && stmt->kind != IR_ATOMIC)
        return false;
    if (stmt->var->type->kind != IR_FLOAT && table_get(&accesses->definitions, stmt->var))
        return false;
    return !later || (later->count && ir_takes_address(builder->form->grid.body, stmt->var)) ||
           ir_any_expr_in(later, needs_variable, &(struct use_search){accesses, stmt->var});
}

/* Declares an array that holds the local for each copy. */
static void expand_to_copies(struct builder *builder, ir_block *out, struct ir_var *var,
                             bool starts_at_zero)
{
    struct arena *arena = builder->arena;
    struct ir_var *copies = arena_copy(arena, var, sizeof *var);
    for (int axis = X; axis < AXES; axis++)
        if (builder->plan.axes[axis].copies > 1)
            copies->type = ir_array_of(arena, copies->type, builder->plan.axes[axis].copies);
    struct ir_stmt *declaration =
        ir_add(arena, out, (struct ir_stmt){.kind = IR_DECLARE, .var = copies});
    table_put(arena, &builder->expanded, var, ir_use(arena, copies));
    if (!starts_at_zero || (!ir_is_number(var->type) && var->type->kind != IR_BOOL))
        return;
    const struct ir_expr *zero = ir_cast(arena, var->type, number(builder, 0)), *which[AXES];
    if (plan_copies(&builder->plan) == 1) {
        declaration->value = zero;
        return;
    }
    ir_block *each = repeat_copies(builder, out, -1, which);
    ir_assign(arena, each, in_copy(new_copy(builder, which), ir_use(arena, var)), zero);
}

void build_run(struct builder *builder, ir_block *out, const ir_block *statements,
               const ir_block *later, struct mask mask)
{
    if (!statements->count)
        return;
    const bool speculates = builder->plan.stages.count && may_speculate(builder, statements, mask);
    VEC_EACH (stmt, *statements)
        if (crosses_cut(builder, *stmt, later))
            expand_to_copies(builder, out, (*stmt)->var, !speculates || !(*stmt)->value);
    if (!speculates && build_batched(builder, out, statements, mask))
        return;
    const struct ir_expr *which[AXES];
    ir_block *each = repeat_copies(builder, out, -1, which);
    struct copy *copy = new_copy(builder, which);
    build_copy(copy, speculates ? each : only_if(builder, each, copy_runs(copy, mask)), statements);
}

static const struct stage *stage_at(const struct builder *builder, const struct ir_stmt *stmt)
{
    VEC_EACH (stage, builder->plan.stages)
        if (stage->loop == stmt)
            return stage;
    return NULL;
}

static bool is_staged_loop(struct ir_stmt *stmt, void *builder)
{
    return stage_at(builder, stmt);
}

/* Whether the copies go through the statement together. `alone` is a block of just that. */
static bool is_cut(struct builder *builder, const ir_block *alone, const struct ir_stmt *stmt)
{
    if (ir_any_stmt(alone, is_staged_loop, builder))
        return true;
    if (!builder->stage || plan_copies(&builder->plan) == 1)
        return false;
    if (stmt->kind == IR_FOR)
        return runs_in_step(builder->form, stmt) && !(ir_exits(&stmt->body) & IR_BREAKS);
    /* The triangle's test stands around all the loops. */
    return !builder->stage->loop && stmt->kind == IR_IF && builder->form->edges.count &&
           stmt == builder->form->grid.body->items[0];
}

static void build_jammed_loop(struct builder *builder, ir_block *out, const struct ir_stmt *stmt,
                              struct mask mask)
{
    struct ir_stmt loop = *stmt;
    loop.var = arena_copy(builder->arena, stmt->var, sizeof *stmt->var);
    loop.value = in_thread(builder, stmt->value);
    loop.limit = in_thread(builder, stmt->limit);
    loop.step = in_thread(builder, stmt->step);
    loop.body = (ir_block){0};
    const double work = (double)constant_trips(builder->form, stmt) * plan_copies(&builder->plan) *
                        work_of(builder->form, &stmt->body);
    if (builder->stage && work <= MAX_JAMMED_LOOP_WORK)
        loop.unroll = IR_UNROLL_FULLY;
    bind_in_thread(builder, stmt->var, ir_use(builder->arena, loop.var));
    build_block(builder, &loop.body, &stmt->body, mask);
    bind_in_thread(builder, stmt->var, NULL);
    ir_add(builder->arena, out, loop);
}

static void build_masked_branches(struct builder *builder, ir_block *out,
                                  const struct ir_stmt *stmt, struct mask mask)
{
    struct arena *arena = builder->arena;
    const struct ir_expr *taken = stmt->value;
    if (!is_stable(builder->form->accesses, taken)) {
        ir_block test = {0};
        taken = ir_define(arena, &test, "taken", taken);
        build_run(builder, out, &test, NULL, mask);
    }
    build_block(builder, out, &stmt->body,
                (struct mask){apply(builder, mask.condition, IR_AND, taken), &stmt->body});
    build_block(
        builder, out, &stmt->otherwise,
        (struct mask){apply(builder, mask.condition, IR_AND, ir_unary(arena, IR_NOT, taken)),
                      &stmt->otherwise});
}

void build_block(struct builder *builder, ir_block *out, const ir_block *block, struct mask mask)
{
    const int cuts_end = is_divisible(block) ? block->count : 0;
    int first = 0;
    for (int at = 0; at < cuts_end; at++) {
        const struct ir_stmt *stmt = block->items[at];
        const ir_block alone = ir_slice(block, at, at + 1);
        if (!is_cut(builder, &alone, stmt))
            continue;
        const ir_block run = ir_slice(block, first, at), later = ir_slice(block, at, block->count);
        build_run(builder, out, &run, &later, mask);
        first = at + 1;
        if (stage_at(builder, stmt))
            build_stage(builder, out, stage_at(builder, stmt), mask);
        else if (stmt->kind == IR_FOR)
            build_jammed_loop(builder, out, stmt, mask);
        else if (stmt->kind == IR_IF)
            build_masked_branches(builder, out, stmt, mask);
        else
            build_block(builder, out, &stmt->body, mask);
    }
    const ir_block run = ir_slice(block, first, block->count);
    build_run(builder, out, &run, &(ir_block){0}, mask);
}

/* Whether all of a thread's copies keep the form's margins, as those at its corners do. */
static const struct ir_expr *is_interior(struct builder *builder)
{
    const struct form *form = builder->form;
    const struct ir_expr *inside = ir_int(builder->arena, &ir_bool, true);
    VEC_EACH (margin, form->margins) {
        const struct ir_expr *which[AXES] = {0};
        for (int axis = 0; axis < AXES && form->axis_level[axis] >= 0; axis++) {
            const struct grid_level *level = &form->grid.levels.items[form->axis_level[axis]];
            struct poly slope, rest;
            if (poly_split(builder->arena, *margin, level->loop->var, &slope, &rest) &&
                poly_constant_term(slope) * level->step->integer < 0)
                which[axis] = number(builder, builder->plan.axes[axis].copies - 1);
        }
        const struct ir_expr *least =
            in_copy(new_copy(builder, which), poly_expr(builder->arena, *margin, &ir_i64));
        inside = apply(builder, inside, IR_AND, apply_int(builder, least, IR_GE, 0));
    }
    return inside;
}

static bool keep_rolled(struct ir_stmt *stmt, void *context)
{
    (void)context;
    stmt->unroll = stmt->unroll == IR_UNROLL_FULLY ? 1 : stmt->unroll;
    return false;
}

void build_body(struct builder *builder, ir_block *out, struct mask mask)
{
    const struct form *form = builder->form;
    if (!form->border) {
        build_block(builder, out, form->grid.body, mask);
        return;
    }
    struct ir_stmt *interior = ir_if(builder->arena, out, is_interior(builder));
    const struct stage *stage = builder->stage;
    builder->stage = NULL;
    ir_comment(builder->arena, &interior->otherwise,
               "Near the border, the loop as it was written.");
    const struct ir_expr *which[AXES];
    ir_block *each = repeat_copies(builder, &interior->otherwise, -1, which);
    ir_any_stmt(&interior->otherwise, keep_rolled, NULL);
    struct copy *copy = new_copy(builder, which);
    build_copy(copy, only_if(builder, each, copy_runs(copy, mask)), form->border);
    builder->stage = stage;
    build_block(builder, &interior->body, form->grid.body, mask);
}
