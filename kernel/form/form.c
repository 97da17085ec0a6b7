#include "kernel/form/form.h"

#include "ir/build.h"

void form_set_levels(struct form *form, const loop_list *levels, ir_block body)
{
    for (int level = levels->count - 1; level >= 0; level--) {
        struct ir_stmt loop = *levels->items[level];
        loop.body = body;
        body = (ir_block){0};
        ir_add(form->arena, &body, loop);
    }
    struct ir_loop *loop = arena_copy(form->arena, form->loop, sizeof *loop);
    loop->nest = body;
    form->loop = loop;
    form->accesses = find_accesses(form->arena, loop);
    form->grid = find_grid(form->accesses);
    form->has_own_grid |= form->grid.levels.count != levels->count;
}

void form_set_body(struct form *form, ir_block body)
{
    loop_list levels = {0};
    VEC_EACH (level, form->grid.levels)
        VEC_PUSH(form->arena, levels, level->loop);
    form_set_levels(form, &levels, body);
}

void form_rewrite(struct form *form, struct ir_rewrite rewrite)
{
    rewrite.arena = form->arena;
    rewrite.keeps_vars = true;
    ir_block body = {0};
    ir_rewrite_block(&rewrite, form->grid.body, &body);
    form_set_body(form, body);
}

void form_assume(struct form *form, const struct ir_expr *condition)
{
    form->assumes = ir_binary(form->arena, IR_AND, form->assumes, condition);
}

void form_note(struct form *form, const char *pass, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    const char *note = arena_vformat(form->arena, format, values);
    va_end(values);
    form->notes.capacity = 0; /* Copies of the form share its items. */
    VEC_PUSH(form->arena, form->notes, note);
    form->passes = arena_format(form->arena, "%s %s", form->passes ? form->passes : "", pass);
}

int form_level_of(const struct form *form, const struct ir_var *index)
{
    for (int level = 0; level < form->grid.levels.count; level++)
        if (form->grid.levels.items[level].loop->var == index)
            return level;
    return -1;
}

struct ir_var *form_axis_index(const struct form *form, int axis)
{
    const int level = form->axis_level[axis];
    return level < 0 ? NULL : form->grid.levels.items[level].loop->var;
}

const struct ir_stmt *form_x_loop(const struct form *form)
{
    return form->grid.levels.items[form->axis_level[X]].loop;
}

const struct ir_expr *axis_count(const struct form *form, int axis)
{
    const int level = form->axis_level[axis];
    return level < 0 ? ir_int(form->arena, &ir_i64, 1) : form->grid.levels.items[level].count;
}

const struct ir_expr *grid_iterations(const struct form *form)
{
    const struct ir_expr *iterations = ir_int(form->arena, &ir_i64, 1);
    VEC_EACH (level, form->grid.levels)
        iterations = ir_binary(form->arena, IR_MUL, iterations, level->count);
    return iterations;
}

bool has_section(const struct form *form)
{
    VEC_EACH (reduction, form->loop->reductions)
        if (!reduction->partial)
            return true;
    return false;
}

bool form_reduces(const struct form *form)
{
    return form->loop->reductions.count || form->latest.count;
}
