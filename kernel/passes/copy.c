#include "kernel/passes/copy.h"

#include "ir/rewrite.h"
#include "kernel/passes/frame.h"
#include "kernel/passes/reductions/section.h"
#include "kernel/passes/staging/stage.h"

void bind_in_thread(struct builder *builder, const struct ir_var *var, const struct ir_expr *value)
{
    table_put(builder->arena, &builder->bindings, var, value);
}

static const struct ir_expr *define_once(struct copy *copy, const struct ir_var *var,
                                         const struct ir_expr *value)
{
    if (!copy->head)
        return value;
    struct ir_var *fresh = arena_copy(copy->builder->arena, var, sizeof *var);
    ir_add(copy->builder->arena, copy->head,
           (struct ir_stmt){.kind = IR_DECLARE, .var = fresh, .value = value});
    value = ir_use(copy->builder->arena, fresh);
    ir_replace(&copy->rewrite, var, value);
    return value;
}

static const struct ir_expr *variable_in_copy(struct copy *copy, const struct ir_var *var)
{
    struct builder *builder = copy->builder;
    const struct ir_expr *known = table_get(&copy->rewrite.replacements, var);
    if (known || (known = table_get(&builder->bindings, var)))
        return known;
    if ((known = table_get(&builder->expanded, var))) {
        for (int axis = Z; axis >= X; axis--)
            if (builder->plan.axes[axis].copies > 1)
                known = ir_index(builder->arena, known, copy->number[axis]);
        return known;
    }
    for (int axis = 0; axis < AXES; axis++)
        if (form_axis_index(builder->form, axis) == var)
            return define_once(
                copy, var,
                level_index(builder, builder->form->axis_level[axis],
                            apply(builder, builder->axes[axis].at, IR_ADD, copy->offset[axis])));
    known = table_get(&builder->form->accesses->definitions, var);
    return known ? define_once(copy, var, in_copy(copy, known)) : NULL;
}

static const struct ir_expr *expr_in_copy(struct ir_rewrite *rewrite, const struct ir_expr *expr)
{
    struct copy *copy = rewrite->context;
    if (expr->kind == IR_VAR)
        return variable_in_copy(copy, expr->var);
    if (!ir_is_place(expr))
        return NULL;
    for (int at = 0; copy->batches && at < copy->batches->count; at++)
        if (ir_equal(copy->batches->items[at].access->place, expr))
            return copy->held[at];
    const struct ir_expr *staged = staged_place(copy, expr);
    return staged ? staged : section_place(copy, expr);
}

static bool stmt_in_copy(struct ir_rewrite *rewrite, const struct ir_stmt *stmt, ir_block *out)
{
    struct copy *copy = rewrite->context;
    struct arena *arena = rewrite->arena;
    const bool declares = stmt->kind == IR_DECLARE || stmt->kind == IR_ATOMIC;
    if (!declares || !table_get(&copy->builder->expanded, stmt->var))
        return build_section_update(copy, stmt, out);
    const struct ir_expr *kept = variable_in_copy(copy, stmt->var);
    if (stmt->kind == IR_ATOMIC)
        ir_assign(arena, out, kept, ir_use(arena, ir_rewrite_stmt(rewrite, stmt, out)->var));
    else if (stmt->value)
        ir_assign(arena, out, kept, in_copy(copy, stmt->value));
    return true;
}

struct copy *new_copy(struct builder *builder, const struct ir_expr *const *which)
{
    struct copy *copy = NEW(builder->arena, struct copy);
    copy->builder = builder;
    copy->rewrite = (struct ir_rewrite){
        .arena = builder->arena, .expr = expr_in_copy, .stmt = stmt_in_copy, .context = copy};
    for (int axis = 0; axis < AXES; axis++) {
        const struct axis_plan *along = &builder->plan.axes[axis];
        copy->number[axis] = copy->offset[axis] =
            which && which[axis] ? which[axis] : number(builder, 0);
        if (along->run < along->copies) {
            const struct ir_expr *run = apply_int(builder, copy->number[axis], IR_DIV, along->run);
            copy->offset[axis] =
                apply(builder, apply(builder, run, IR_MUL, builder->axes[axis].gap), IR_ADD,
                      apply_int(builder, copy->number[axis], IR_MOD, along->run));
        }
    }
    return copy;
}

const struct ir_expr *in_copy(struct copy *copy, const struct ir_expr *expr)
{
    return ir_rewrite_expr(&copy->rewrite, expr);
}

const struct ir_expr *in_thread(struct builder *builder, const struct ir_expr *expr)
{
    return in_copy(new_copy(builder, NULL), expr);
}

void build_copy(struct copy *copy, ir_block *out, const ir_block *statements)
{
    ir_block head = {0}, body = {0};
    copy->head = &head;
    ir_rewrite_block(&copy->rewrite, statements, &body);
    copy->head = NULL;
    ir_append(copy->builder->arena, out, &head);
    ir_append(copy->builder->arena, out, &body);
}

const struct ir_expr *copy_runs(struct copy *copy, struct mask mask)
{
    const struct builder *builder = copy->builder;
    const struct ir_expr *runs = ir_int(builder->arena, &ir_bool, true);
    for (int axis = Z; axis >= X; axis--) {
        const struct axis_frame *frame = &builder->axes[axis];
        if (frame->count)
            runs = apply(builder, runs, IR_AND,
                         apply(builder, apply(builder, frame->at, IR_ADD, copy->offset[axis]),
                               IR_LT, frame->count));
    }
    runs = apply(builder, runs, IR_AND, builder->exists);
    if (builder->form->past_lead)
        runs = apply(builder, runs, IR_AND, in_copy(copy, builder->form->past_lead));
    return apply(builder, runs, IR_AND, in_copy(copy, mask.condition));
}

ir_block *repeat_copies(struct builder *builder, ir_block *out, int except,
                        const struct ir_expr *which[AXES])
{
    for (int axis = Z; axis >= X; axis--) {
        const struct ir_var *index = form_axis_index(builder->form, axis);
        which[axis] = NULL;
        if (index && axis != except)
            out = repeat(builder, out, arena_format(builder->arena, "%s_copy", index->name),
                         builder->plan.axes[axis].copies, &which[axis]);
    }
    return out;
}
