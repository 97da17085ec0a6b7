/* Gathers the boxes of each array: the merged shapes of its accesses, and the places in which its
 * reductions and final values are stored. */
#include "analysis/footprint.h"
#include "analysis/footprint/shape.h"
#include "ir/build.h"
#include "ir/walk.h"

static struct box box_of_shape(struct arena *arena, const struct shape *shape)
{
    struct box box = {
        .array = shape->access->array,
        .reads = shape->reads,
        .writes = shape->writes,
        .is_atomic = shape->access->is_atomic,
        .is_exact = shape->is_exact,
        .fills_row = shape->fills_row,
        .may_wrap = shape->may_wrap,
        .low = shape->low,
        .high = shape->high,
    };
    if (shape->is_unbounded)
        return box;
    box.offset = poly_expr(
        arena, poly_add(arena, shape->origin, poly_constant(arena, shape->start)), &ir_i64);
    box.size = ir_select(arena, shape->when, ir_int(arena, &ir_i64, shape->size),
                         ir_int(arena, &ir_i64, 0));
    bool moves = false;
    VEC_EACH (stride, shape->level_strides) {
        VEC_PUSH(arena, box.level_strides, poly_expr(arena, *stride, &ir_i64));
        moves |= stride->terms.count > 0;
    }
    if (!moves)
        box.level_strides.count = 0;
    VEC_EACH (dimension, shape->inner)
        VEC_PUSH(
            arena, box.inner,
            (struct box_dimension){poly_expr(arena, dimension->stride, &ir_i64), dimension->count});
    return box;
}

static void add_accessed(struct footprint *footprint, const struct accesses *accesses,
                         const struct grid *grid, const struct ir_array *array)
{
    struct arena *arena = accesses->arena;
    shape_list shapes = {0}, writes = {0};
    VEC_EACH (access, accesses->list) {
        if (access->array != array)
            continue;
        struct shape shape = shape_of_access(accesses, grid, access);
        if (ir_is_int(shape.when, false) || is_covered_by_write(&writes, &shape))
            continue;
        if (shape.writes)
            VEC_PUSH(arena, writes, shape);
        add_shape(&shapes, arena, shape);
    }
    merge_spaced_shapes(&shapes, arena);
    VEC_EACH (shape, shapes)
        VEC_PUSH(arena, footprint->boxes, box_of_shape(arena, shape));
}

/* A place that all iterations update. The kernel orders the updates, so it counts as atomic. */
static void add_shared_place(struct footprint *footprint, struct arena *arena,
                             const struct ir_array *array, const struct ir_expr *offset,
                             const struct ir_expr *size)
{
    VEC_PUSH(arena, footprint->boxes,
             (struct box){.array = array,
                          .reads = true,
                          .writes = true,
                          .is_atomic = true,
                          .is_exact = true,
                          .offset = offset,
                          .size = size});
}

/* Returns whether that is all of the array's footprint: a section holds the body's own updates. */
static bool add_reduced(struct footprint *footprint, const struct accesses *accesses,
                        const struct ir_array *array)
{
    struct arena *arena = accesses->arena;
    bool is_section = false;
    VEC_EACH (reduction, accesses->loop->reductions) {
        if (reduction->array != array)
            continue;
        const struct ir_expr *size = ir_int(arena, &ir_i64, reduction->type->size);
        is_section = !reduction->partial;
        if (is_section)
            add_shared_place(footprint, arena, array,
                             ir_binary(arena, IR_MUL, reduction->first, size),
                             ir_binary(arena, IR_MUL, reduction->length, size));
        else
            add_shared_place(footprint, arena, array, ir_int(arena, &ir_i64, 0), size);
    }
    return is_section;
}

struct footprint *find_footprint(const struct accesses *accesses, const struct grid *grid)
{
    struct arena *arena = accesses->arena;
    struct footprint *footprint = NEW(arena, struct footprint);
    VEC_EACH (array, accesses->loop->arrays) {
        VEC_EACH (result, accesses->loop->results)
            if (result->array == *array)
                add_shared_place(footprint, arena, *array, ir_int(arena, &ir_i64, 0),
                                 ir_int(arena, &ir_i64, result->var->type->size));
        if (!add_reduced(footprint, accesses, *array))
            add_accessed(footprint, accesses, grid, *array);
    }
    return footprint;
}
