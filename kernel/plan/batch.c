#include "kernel/plan/batch.h"

#include "ir/build.h"
#include "kernel/plan/plan.h"

static bool gather(const struct form *form, const ir_block *statements,
                   const struct ir_array *array, struct batched_array *batch)
{
    const struct access *first = NULL;
    bool overwrites = false;
    VEC_EACH (access, form->accesses->list) {
        if (access->array != array || !block_holds(statements, access))
            continue;
        first = first ? first : access;
        if (!access->has_offset || access->is_atomic || access->row ||
            !ir_is_number(access->place->type) || !ir_equal(access->place, first->place))
            return false;
        if (is_unconditional(access) && access->loops.count == form->grid.levels.count) {
            batch->access = access;
            overwrites |= access == first && access->writes;
        }
        batch->stores |= access->writes;
    }
    batch->loads = !overwrites;
    return batch->access &&
           follows_grid(form, poly_expr(form->arena, batch->access->offset, &ir_i64)) &&
           is_stable(form->accesses, ir_address(form->arena, batch->access->place));
}

static const struct ir_expr *wide_condition(const struct form *form, const struct access *access,
                                            int run)
{
    struct arena *arena = form->arena;
    const struct ir_stmt *loop = form->grid.levels.items[form->axis_level[X]].loop;
    const int64_t bytes = access->size * run;
    const struct ir_expr *exact = never_wraps(form, access);
    struct poly stride;
    int64_t lag;
    if (bytes < 4 || !exact || !stride_along(form, access, loop, &stride) ||
        !poly_equal(stride, poly_constant(arena, access->size)))
        return NULL;
    const struct ir_expr *aligned =
        aligned_along(form, access, bytes < WIDEST_ACCESS ? (int)bytes : WIDEST_ACCESS,
                      &(loop_list){.items = &loop, .count = 1}, &lag);
    return aligned && !lag ? ir_binary(arena, IR_AND, exact, aligned) : NULL;
}

batch_list find_batches(const struct form *form, const ir_block *statements, int axis, int run)
{
    batch_list batches = {0};
    VEC_EACH (array, form->loop->arrays) {
        struct batched_array batch = {0};
        if (is_reduced(form, *array) || !gather(form, statements, *array, &batch) ||
            !poly_mentions(batch.access->offset, form_axis_index(form, axis)))
            continue;
        if (axis == X && run > 1)
            batch.aligned = wide_condition(form, batch.access, run);
        VEC_PUSH(form->arena, batches, batch);
    }
    return batches;
}
