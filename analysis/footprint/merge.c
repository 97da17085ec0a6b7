/* Merging an array's boxes, so that a launch has few to work through.
 *
 * A merged box holds just the bytes that its parts held, for each iteration, so the overlap test
 * finds no dependence that was not there, and what was written in full still is. */
#include "analysis/footprint/shape.h"
#include "ir/build.h"
#include "ir/walk.h"
#include "support/integer.h"

/* Two spaced boxes are cheaper for the runtime than one with another dimension. The search for
 * longer runs takes cubic time, so a very long list is left as it is. */
enum { SHORTEST_RUN = 3, MOST_SEARCHED = 128 };

/* A new box is compared only with the latest, which keeps the work linear. */
static int first_recent(const shape_list *shapes)
{
    return shapes->count > MOST_SEARCHED ? shapes->count - MOST_SEARCHED : 0;
}

static bool same_or_both_null(const struct ir_expr *a, const struct ir_expr *b)
{
    return a && b ? ir_equal(a, b) : a == b;
}

static bool same_dimensions(const struct shape *a, const struct shape *b)
{
    if (a->is_unbounded != b->is_unbounded || a->may_wrap != b->may_wrap ||
        a->access->is_atomic != b->access->is_atomic || a->inner.count != b->inner.count)
        return false;
    for (int i = 0; i < a->level_strides.count; i++)
        if (!poly_equal(a->level_strides.items[i], b->level_strides.items[i]))
            return false;
    for (int i = 0; i < a->inner.count; i++)
        if (!poly_equal(a->inner.items[i].stride, b->inner.items[i].stride) ||
            !ir_equal(a->inner.items[i].count, b->inner.items[i].count))
            return false;
    return true;
}

static bool same_conditions(const struct shape *a, const struct shape *b)
{
    return ir_equal(a->when, b->when) && same_or_both_null(a->low, b->low) &&
           same_or_both_null(a->high, b->high);
}

static bool same_use(const struct shape *a, const struct shape *b)
{
    return a->reads == b->reads && a->writes == b->writes && a->is_exact == b->is_exact &&
           a->fills_row == b->fills_row;
}

static bool contains(const struct shape *whole, const struct shape *part)
{
    bool is_unclipped =
        !whole->low && (ir_is_int(whole->when, true) || ir_equal(whole->when, part->when));
    return same_dimensions(whole, part) && poly_equal(whole->origin, part->origin) &&
           whole->start <= part->start && part->start + part->size <= whole->start + whole->size &&
           (is_unclipped || same_conditions(whole, part));
}

/* Whether each iteration has made the write before it reads the same bytes, as in
 * `c[i] = 0; c[i] += x`. The array's old contents then need no upload. */
static bool is_written_first(const struct shape *write, const struct shape *read)
{
    const struct access *first = write->access, *second = read->access;
    int levels = write->level_strides.count;
    if (!write->is_exact || write->reads || first->is_atomic)
        return false;
    bool share_inner_loop = first->loops.count > levels && second->loops.count > levels &&
                            first->loops.items[levels] == second->loops.items[levels];
    return !share_inner_loop ||
           (poly_equal(first->offset, second->offset) && first->size >= second->size &&
            first->loops.count <= second->loops.count &&
            VEC_LAST(first->loops) == second->loops.items[first->loops.count - 1]);
}

/* Makes `into` the union of the two, if that is a box of one use. */
static bool absorb(struct shape *into, const struct shape *other)
{
    if (contains(into, other) && into->reads >= other->reads && into->writes >= other->writes &&
        into->is_exact >= other->is_exact && into->fills_row >= other->fills_row)
        return true;
    if (!same_dimensions(into, other) || !same_conditions(into, other) ||
        !poly_equal(into->origin, other->origin))
        return false;
    int64_t end = into->start + into->size, other_end = other->start + other->size;
    if (into->start == other->start && end == other_end && into->is_exact == other->is_exact) {
        into->reads |= other->reads;
        into->writes |= other->writes;
        into->fills_row |= other->fills_row;
        return true;
    }
    if (!same_use(into, other) || into->start > other_end || other->start > end)
        return false;
    into->start = min_of(into->start, other->start);
    into->size = max_of(end, other_end) - into->start;
    return true;
}

static void remove_shape(shape_list *shapes, int index)
{
    for (int i = index + 1; i < shapes->count; i++)
        shapes->items[i - 1] = shapes->items[i];
    shapes->count--;
}

bool is_covered_by_write(const shape_list *earlier, const struct shape *shape)
{
    for (int i = first_recent(earlier); i < earlier->count; i++)
        if (contains(&earlier->items[i], shape) && is_written_first(&earlier->items[i], shape))
            return true;
    return false;
}

void add_shape(shape_list *shapes, struct arena *arena, struct shape shape)
{
    for (int i = first_recent(shapes); i < shapes->count; i++) {
        struct shape old = shapes->items[i];
        bool went_into_old = absorb(&old, &shape);
        if (went_into_old || absorb(&shape, &old)) {
            shape = went_into_old ? old : shape;
            remove_shape(shapes, i);
            i = first_recent(shapes) - 1; /* The union may now join another. */
        }
    }
    VEC_PUSH(arena, *shapes, shape);
}

/* ---- Evenly spaced boxes */

static bool are_alike(const struct shape *a, const struct shape *b)
{
    return !a->is_unbounded && a->size == b->size && same_use(a, b) && same_dimensions(a, b) &&
           same_conditions(a, b);
}

static struct shape moved(struct arena *arena, struct shape shape, struct poly origin,
                          int64_t start)
{
    shape.origin = poly_add(arena, shape.origin, origin);
    shape.start += start;
    return shape;
}

static int index_of(const shape_list *shapes, const struct shape *wanted)
{
    for (int i = 0; i < shapes->count; i++) {
        const struct shape *shape = &shapes->items[i];
        if (shape->start == wanted->start && poly_equal(shape->origin, wanted->origin) &&
            are_alike(shape, wanted))
            return i;
    }
    return -1;
}

/* Merges the run that starts with these two, if it is long enough. */
static bool merge_run(shape_list *shapes, struct arena *arena, struct shape first,
                      const struct shape *second)
{
    struct poly origin_step = poly_sub(arena, second->origin, first.origin);
    int64_t start_step = second->start - first.start, length = 0;
    if (origin_step.terms.count == 0 && start_step <= 0)
        return false;
    for (struct shape next = first; index_of(shapes, &next) >= 0; length++)
        next = moved(arena, next, origin_step, start_step);
    if (length < SHORTEST_RUN)
        return false;
    struct shape next = first;
    for (int64_t i = 0; i < length; i++) {
        remove_shape(shapes, index_of(shapes, &next));
        next = moved(arena, next, origin_step, start_step);
    }
    struct poly stride = poly_add_constant(arena, origin_step, start_step);
    first.inner.capacity = 0; /* Its items may be shared. */
    VEC_PUSH(arena, first.inner, (struct shape_dimension){stride, ir_int(arena, &ir_i64, length)});
    VEC_PUSH(arena, *shapes, first);
    return true;
}

static bool merge_some_run(shape_list *shapes, struct arena *arena)
{
    VEC_EACH (first, *shapes)
        VEC_EACH (second, *shapes)
            if (first != second && are_alike(first, second) &&
                merge_run(shapes, arena, *first, second))
                return true;
    return false;
}

void merge_spaced_shapes(shape_list *shapes, struct arena *arena)
{
    bool has_merged = shapes->count <= MOST_SEARCHED;
    while (has_merged)
        has_merged = merge_some_run(shapes, arena);
}
