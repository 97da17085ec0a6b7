/* The box of one access.
 *
 * From the innermost loop outwards, an index with a fixed stride becomes a dimension, and its first
 * value joins the offset. That is exact where the loop's count is fixed too. Each term that still
 * varies after that becomes a dimension as long as its range, and the box is no longer exact. */
#include "analysis/footprint/shape.h"

#include "analysis/extreme.h"
#include "analysis/range.h"
#include "ir/build.h"
#include "ir/walk.h"

/* Stands for no bound, and is safe to add an address to. */
static const int64_t NO_BOUND = INT64_C(1) << 60;

struct builder {
    const struct accesses *accesses;
    struct arena *arena;
    const struct access *access;
    struct shape shape;
    struct poly offset; /* What is not yet a dimension. */
    bool is_ragged;     /* Its corners may lie beyond anything that the access reaches. */
    bool is_diagonal;   /* A loop moves both its row and its place in the row, as in a[i][i]. */
};

static void require(struct builder *builder, const struct ir_expr *condition)
{
    builder->shape.when = ir_binary(builder->arena, IR_AND, builder->shape.when, condition);
}

/* ---- Rows of a linked array */

/* Whether the loop at `depth` changes the row, itself or through the start of an inner loop. */
static bool row_follows(const struct accesses *accesses, const struct access *access, int depth)
{
    const struct ir_var *index = access->loops.items[depth]->var;
    for (int inner = depth + 1; inner < access->loops.count; inner++) {
        const struct ir_stmt *loop = access->loops.items[inner];
        if (ir_mentions(access->row, loop->var) &&
            ir_mentions(see_through(accesses, loop->value), index))
            return true;
    }
    return ir_mentions(access->row, index);
}

static bool row_moves(const struct access *access)
{
    VEC_EACH (loop, access->loops)
        if (access->row && ir_mentions(access->row, (*loop)->var))
            return true;
    return false;
}

/* Whether the access plainly leaves out some of the rows that the runtime lays its box over, which
 * may be shorter than the box. That is so if data picks its row, or if it stays in one row while
 * other accesses move, as the pivot row of an elimination does. */
static bool skips_rows(const struct accesses *accesses, const struct access *access)
{
    for (const struct access *link = access; link->row;) {
        link = row_pointer_read(accesses, link);
        if (!link || depends_on_data(accesses, link))
            return true;
    }
    if (row_moves(access))
        return false;
    VEC_EACH (other, accesses->list)
        if (other->array == access->array && row_moves(other))
            return true;
    return false;
}

/* ---- Loops */

/* The iterations from the loop's start to `limit`, if they are always the same; else null. */
static const struct ir_expr *fixed_count(struct builder *builder, const struct ir_stmt *loop,
                                         const struct ir_expr *limit)
{
    struct arena *arena = builder->arena;
    struct ir_stmt moved = *loop;
    moved.limit = limit;
    const struct ir_expr *count = trip_count(builder->accesses, &moved);
    if (is_invariant(count))
        return count;
    bool may_wrap = false;
    struct poly distance = poly_sub(arena, poly_of(builder->accesses, limit, &may_wrap),
                                    poly_of(builder->accesses, loop->value, &may_wrap));
    moved.value = ir_int(arena, &ir_i64, 0);
    moved.limit = poly_expr(arena, distance, &ir_i64);
    count = trip_count(builder->accesses, &moved);
    return is_invariant(count) && !may_wrap ? count : NULL;
}

/* Whether it is min(a, b), or `a < b ? a : b` in any of its spellings. */
static bool is_minimum(const struct ir_expr *expr, const struct ir_expr *operands[2])
{
    const struct ir_expr *test = expr->kind == IR_SELECT ? expr->operands[0] : expr;
    if (test->kind != IR_BINARY)
        return false;
    operands[0] = test->operands[0];
    operands[1] = test->operands[1];
    if (expr == test)
        return expr->op == IR_MIN;
    bool is_reversed = test->op == IR_GT || test->op == IR_GE;
    return ir_is_ordering(test->op) && ir_equal(expr->operands[1], operands[is_reversed]) &&
           ir_equal(expr->operands[2], operands[!is_reversed]);
}

/* The most iterations of a blocked loop, which ends at min(first + length, n); or null. */
static const struct ir_expr *block_length(struct builder *builder, const struct ir_stmt *loop)
{
    const struct ir_expr *limit = see_through(builder->accesses, loop->limit), *ends[2];
    if (!counts_up(loop) || !is_minimum(limit, ends))
        return NULL;
    const struct ir_expr *count = fixed_count(builder, loop, ends[0]);
    return count ? count : fixed_count(builder, loop, ends[1]);
}

/* Writes the index as first + step * t, and returns the stride of t. */
static struct poly count_from_zero(struct builder *builder, const struct ir_stmt *loop,
                                   struct poly index, struct poly stride)
{
    struct arena *arena = builder->arena;
    const struct accesses *accesses = builder->accesses;
    if (stride.terms.count == 0)
        return stride;
    struct poly first = poly_of(accesses, loop->value, &builder->shape.may_wrap);
    builder->offset =
        poly_add(arena, builder->offset, poly_mul(arena, stride, poly_sub(arena, first, index)));
    const struct ir_expr *step = signed_step(accesses, loop);
    return poly_mul(arena, stride, poly_constant_or_atom(arena, step));
}

static void add_dimension(struct builder *builder, struct poly stride, const struct ir_expr *count)
{
    if (!ir_is_int(count, 1))
        VEC_PUSH(builder->arena, builder->shape.inner, (struct shape_dimension){stride, count});
}

static void add_loop(struct builder *builder, const struct grid *grid, int depth)
{
    struct arena *arena = builder->arena;
    const struct ir_stmt *loop = builder->access->loops.items[depth];
    struct poly index = poly_var(arena, loop->var);
    struct poly stride = invariant_multiple(arena, builder->offset, index);
    bool is_level = depth < grid->levels.count;
    const struct ir_expr *count = fixed_count(builder, loop, loop->limit);
    if (!count || (is_level && grid->levels.items[depth].is_ragged)) {
        builder->shape.is_exact = false;
        builder->is_ragged |= stride.terms.count > 0;
    }
    builder->is_diagonal |= builder->access->row && stride.terms.count > 0 &&
                            row_follows(builder->accesses, builder->access, depth);
    if (!is_invariant(signed_step(builder->accesses, loop)))
        return;
    if (is_level) {
        builder->shape.level_strides.items[depth] = count_from_zero(builder, loop, index, stride);
        return;
    }
    count = count ? count : block_length(builder, loop);
    if (count && stride.terms.count > 0)
        add_dimension(builder, count_from_zero(builder, loop, index, stride), count);
    else if (count)
        require(builder, ir_binary_int(arena, IR_GT, count, 0));
}

/* ---- What loops do not account for */

static bool add_varying_terms(struct builder *builder)
{
    struct arena *arena = builder->arena;
    struct poly fixed = {0}, factor, varying;
    VEC_EACH (term, builder->offset.terms) {
        split_invariant(arena, term, &factor, &varying);
        if (!poly_is_constant(varying, NULL)) {
            struct range range;
            if (!range_at_access(builder->accesses, builder->access, varying, &range))
                return false;
            const struct ir_expr *low = range.low, *high = range.high;
            builder->shape.is_exact = false;
            add_dimension(builder, factor,
                          ir_binary_int(arena, IR_ADD, ir_binary(arena, IR_SUB, high, low), 1));
            factor = poly_mul(arena, factor, poly_constant_or_atom(arena, low));
        }
        fixed = poly_add(arena, fixed, factor);
    }
    builder->shape.start = poly_constant_term(fixed);
    builder->shape.origin = poly_sub(arena, fixed, poly_constant(arena, builder->shape.start));
    return true;
}

static const struct ir_expr *clipping_bound(struct builder *builder, struct extreme extreme,
                                            enum range_end side)
{
    const struct ir_expr *none = ir_int(builder->arena, &ir_i64, side * NO_BOUND);
    if (!extreme.value || !(extreme.used_guard || builder->is_ragged))
        return none;
    return ir_select(builder->arena, extreme.assumes, extreme.value, none);
}

/* A guarded or triangular access has a box that reaches past the bytes it touches. The runtime
 * clips a box to its object, but cannot see where every object ends, so the box gets bounds of its
 * own. */
static void add_clipping_bounds(struct builder *builder)
{
    const struct access *access = builder->access;
    if (array_is_declared(access->array) || (!builder->is_ragged && access->guards.count == 0))
        return;
    struct poly end = poly_add_constant(builder->arena, access->offset, access->size);
    const struct ir_expr *low = clipping_bound(
        builder, find_extreme(builder->accesses, access, access->offset, LEAST), LEAST);
    const struct ir_expr *high =
        clipping_bound(builder, find_extreme(builder->accesses, access, end, GREATEST), GREATEST);
    if (!ir_is_int(low, -NO_BOUND) || !ir_is_int(high, NO_BOUND)) {
        builder->shape.low = low;
        builder->shape.high = high;
    }
}

/* The access as one that may touch all of the struct's member array that it subscripts; or null.
 * A last member does not count unless a declaration fixes the struct's size. */
static const struct access *widened_to_member(const struct accesses *accesses,
                                              const struct access *access)
{
    struct arena *arena = accesses->arena;
    struct access *whole = arena_copy(arena, access, sizeof *access);
    const struct ir_expr *place = see_through(accesses, access->place);
    for (; place->kind == IR_INDEX && place->operands[0]->type->kind == IR_ARRAY;
         place = place->operands[0]) {
        struct poly index = poly_of(accesses, place->operands[1], NULL);
        whole->offset = poly_sub(arena, whole->offset, poly_scale(arena, index, place->type->size));
    }
    if (place->kind != IR_MEMBER || place->type->size <= access->size)
        return NULL;
    const struct ir_type *record = place->operands[0]->type;
    if (record->is_union ||
        (place->field == &VEC_LAST(record->fields) && !array_is_declared(access->array)))
        return NULL;
    whole->size = place->type->size;
    whole->guards_are_all = false;
    return whole;
}

struct shape shape_of_access(const struct accesses *accesses, const struct grid *grid,
                             const struct access *access)
{
    struct arena *arena = accesses->arena;
    struct shape unbounded = {
        .access = access,
        .reads = !access->writes || access->is_atomic,
        .writes = access->writes,
        .is_unbounded = true,
        .when = ir_int(arena, &ir_bool, true),
    };
    if (!access->has_offset)
        return unbounded;

    struct builder builder = {accesses, arena, access, unbounded, access->offset, false, false};
    struct shape *shape = &builder.shape;
    shape->is_unbounded = false;
    shape->size = access->size;
    shape->may_wrap = access->may_wrap;
    shape->is_exact = access->guards_are_all && access->loops.count >= grid->levels.count;
    for (int level = 0; level < grid->levels.count; level++)
        VEC_PUSH(arena, shape->level_strides, (struct poly){0});
    VEC_EACH (guard, access->guards) {
        if (is_invariant(*guard))
            require(&builder, *guard);
        else
            shape->is_exact = false;
    }
    for (int depth = access->loops.count - 1; depth >= 0; depth--)
        add_loop(&builder, grid, depth);
    if (!add_varying_terms(&builder)) {
        const struct access *whole = widened_to_member(accesses, access);
        return whole ? shape_of_access(accesses, grid, whole) : unbounded;
    }
    /* A linked array's box is laid over every row, and not each of them need be accessed. */
    shape->fills_row =
        shape->is_exact && access->row && !builder.is_diagonal && !skips_rows(accesses, access);
    shape->is_exact &= !access->row;
    if (!shape->is_exact)
        add_clipping_bounds(&builder);
    return *shape;
}
