#include "kernel/plan/batch.h"

#include "ir/build.h"
#include "kernel/gpu.h"
#include "kernel/plan/alignment.h"
#include "support/integer.h"

/* Each takes registers for all the passes that are loaded ahead. */
enum { MAX_STREAMS = 6 };

static bool is_address_of(const struct ir_expr *expr, void *place)
{
    return expr->kind == IR_ADDRESS && ir_equal(expr->operands[0], place);
}

static bool find_batch(const struct form *form, const ir_block *statements,
                       const struct ir_array *array, struct batched_array *batch)
{
    const struct access *first = NULL;
    bool overwrites = false;
    VEC_EACH (access, form->accesses->list) {
        if (access->array != array || !block_holds(statements, access))
            continue;
        first = first ? first : access;
        if (!access->has_offset || access->is_atomic || access->row ||
            !ir_is_number(access->place->type) || is_packed(access) ||
            !ir_equal(access->place, first->place) ||
            (access->writes && !writes_own_element(form, access)))
            return false;
        if (is_unconditional(access) && access->loops.count == form->grid.levels.count) {
            batch->access = access;
            overwrites |= access == first && access->writes;
        }
        batch->stores |= access->writes;
    }
    batch->loads = !overwrites;
    return batch->access &&
           !ir_any_expr_in(statements, is_address_of, (void *)batch->access->place) &&
           follows_grid(form, poly_expr(form->arena, batch->access->offset, &ir_i64)) &&
           is_stable(form->accesses, ir_address(form->arena, batch->access->place));
}

/* The condition under which `run` iterations of the loop make the access as one, or null. */
static const struct ir_expr *wide_condition(const struct form *form, const struct access *access,
                                            const struct ir_stmt *loop, int run)
{
    struct arena *arena = form->arena;
    const int64_t bytes = access->size * run;
    const struct ir_expr *exact = never_wraps(form, access);
    struct poly stride;
    int64_t lag;
    if (bytes < 4 || !exact || !stride_along(form, access, loop, &stride) ||
        !poly_equal(stride, poly_constant(arena, access->size)))
        return NULL;
    const struct ir_expr *aligned = aligned_along(form, access, (int)min_of(bytes, WIDEST_ACCESS),
                                                  &(loop_list){.items = &loop, .count = 1}, &lag);
    return aligned && !lag ? ir_binary(arena, IR_AND, exact, aligned) : NULL;
}

batch_list find_batches(const struct form *form, const ir_block *statements, int axis, int run)
{
    batch_list batches = {0};
    VEC_EACH (array, form->loop->arrays) {
        struct batched_array batch = {0};
        if (array_is_reduced(form->loop, *array) || !find_batch(form, statements, *array, &batch) ||
            !poly_mentions(batch.access->offset, form_axis_index(form, axis)))
            continue;
        if (axis == X && run > 1)
            batch.aligned = wide_condition(form, batch.access, form_x_loop(form), run);
        VEC_PUSH(form->arena, batches, batch);
    }
    return batches;
}

static bool is_declared_in_loop(const struct ir_expr *expr, void *loop)
{
    const struct ir_stmt *stmt = loop;
    return expr->kind == IR_VAR && ir_declares(&stmt->body, expr->var);
}

stream_list find_streams(const struct form *form, const struct ir_stmt *loop)
{
    struct arena *arena = form->arena;
    stream_list streams = {0};
    if (ir_has_stmt(&loop->body, IR_LABEL)) /* Loading ahead repeats the body. */
        return streams;
    VEC_EACH (access, form->accesses->list) {
        struct stream stream = {.access = access, .is_linear = never_wraps(form, access)};
        const struct ir_expr *address =
            ir_address(arena, see_through(form->accesses, access->place));
        struct poly stride;
        if (VEC_LAST(access->loops) != loop || !is_unconditional(access) ||
            !ir_is_number(access->place->type) || !stream.is_linear ||
            array_is_written(form->accesses, access->array) ||
            !stride_along(form, access, loop, &stride) || !stride.terms.count ||
            !poly_divide(arena, stride, access->size, &stride) ||
            !is_stable(form->accesses, address) || is_packed(access) ||
            ir_any_expr(address, is_declared_in_loop, (void *)loop))
            continue;
        bool is_repeat = false;
        VEC_EACH (other, streams)
            is_repeat |= ir_equal(other->access->place, access->place);
        stream.stride = poly_expr(arena, stride, &ir_i64);
        stream.aligned = wide_condition(form, access, loop, (int)(WIDEST_ACCESS / access->size));
        if (!is_repeat)
            VEC_PUSH(arena, streams, stream);
    }
    return streams.count <= MAX_STREAMS && !ir_has_stmt(&loop->body, IR_FOR) ? streams
                                                                             : (stream_list){0};
}

int stream_run(const stream_list *streams)
{
    VEC_EACH (stream, *streams)
        if (!stream->aligned || stream->access->size < 4 ||
            stream->access->size != streams->items[0].access->size)
            return 1;
    return streams->count ? (int)(WIDEST_ACCESS / streams->items[0].access->size) : 1;
}
