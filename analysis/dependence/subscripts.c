#include "analysis/dependence/subscripts.h"

#include "analysis/extreme.h"
#include "analysis/range.h"
#include "ir/build.h"
#include "ir/walk.h"
#include "support/integer.h"

#include <stdlib.h>

/* A stride is a product of invariants. The empty product comes first. */
typedef VEC(ir_expr_list) stride_list;

/* Takes the stride's factors out of a product. False if it lacks one. */
static bool divide(struct arena *arena, ir_expr_list product, ir_expr_list stride,
                   ir_expr_list *quotient)
{
    bool *is_used = NEW_ARRAY(arena, bool, stride.count);
    *quotient = (ir_expr_list){0};
    VEC_EACH (atom, product) {
        int at = 0;
        while (at < stride.count && (is_used[at] || !ir_equal(stride.items[at], *atom)))
            at++;
        if (at < stride.count)
            is_used[at] = true;
        else
            VEC_PUSH(arena, *quotient, *atom);
    }
    return quotient->count + stride.count == product.count;
}

static void add_strides(struct arena *arena, stride_list *strides, struct poly offset)
{
    VEC_EACH (term, offset.terms) {
        ir_expr_list stride = {0}, rest;
        VEC_EACH (atom, term->atoms)
            if (is_invariant(*atom))
                VEC_PUSH(arena, stride, *atom);
        bool is_new = stride.count < term->atoms.count;
        VEC_EACH (known, *strides)
            is_new &= !(divide(arena, stride, *known, &rest) && rest.count == 0);
        if (is_new)
            VEC_PUSH(arena, *strides, stride);
    }
}

/* The subscript at each stride. A term goes to the longest stride that divides it. */
static struct poly *split(struct arena *arena, stride_list strides, struct poly offset)
{
    struct poly *subscripts = NEW_ARRAY(arena, struct poly, strides.count);
    VEC_EACH (term, offset.terms) {
        int best = 0;
        ir_expr_list factors = term->atoms, quotient;
        for (int at = 1; at < strides.count; at++)
            if (divide(arena, term->atoms, strides.items[at], &quotient) &&
                quotient.count < factors.count) {
                best = at;
                factors = quotient;
            }
        const struct poly part =
            poly_of_term(arena, (struct poly_term){term->coefficient, factors});
        subscripts[best] = poly_add(arena, subscripts[best], part);
    }
    return subscripts;
}

/* Where `low` is less than `bytes` past `high`. */
static isl_set *starts_before_end(const struct model *model, isl_pw_aff *low, isl_pw_aff *high,
                                  int64_t bytes)
{
    return isl_pw_aff_pos_set(
        isl_pw_aff_sub(isl_pw_aff_add(high, affine_constant(model, bytes)), low));
}

static isl_set *overlap(const struct side *a, const struct access *one, const struct side *b,
                        const struct access *other)
{
    const struct model *model = a->model;
    struct arena *arena = model->accesses->arena;
    if (!one || !other || !one->has_offset || !other->has_offset || one->array != other->array ||
        !one->row != !other->row || one->size <= 0 || other->size <= 0)
        return NULL;
    stride_list strides = {0};
    VEC_PUSH(arena, strides, (ir_expr_list){0});
    add_strides(arena, &strides, one->offset);
    add_strides(arena, &strides, other->offset);
    const struct poly *left = split(arena, strides, one->offset);
    const struct poly *right = split(arena, strides, other->offset);

    isl_pw_aff *here = affine_poly(a, left[0]), *there = affine_poly(b, right[0]);
    isl_set *meet =
        starts_before_end(model, isl_pw_aff_copy(here), isl_pw_aff_copy(there), other->size);
    meet = isl_set_intersect(meet, starts_before_end(model, there, here, one->size));
    for (int at = 1; at < strides.count; at++)
        meet = isl_set_intersect(meet, isl_pw_aff_zero_set(isl_pw_aff_sub(
                                           affine_poly(a, left[at]), affine_poly(b, right[at]))));
    if (one->row)
        meet = isl_set_intersect(meet, overlap(a, row_pointer_read(model->accesses, one), b,
                                               row_pointer_read(model->accesses, other)));
    return meet;
}

isl_set *same_element(const struct side *a, const struct side *b)
{
    return overlap(a, a->access, b, b->access);
}

bool has_variable_stride(struct arena *arena, const struct access *access)
{
    stride_list strides = {0};
    VEC_PUSH(arena, strides, (ir_expr_list){0});
    add_strides(arena, &strides, access->offset);
    return strides.count > 1;
}

/* ---- The condition under which equal offsets have equal subscripts */

static int by_length(const void *a, const void *b)
{
    return ((const ir_expr_list *)a)->count - ((const ir_expr_list *)b)->count;
}

/* An array's accesses: each offset is the sum of its subscripts times the pitches. */
struct layout {
    VEC(const struct access *) accesses;
    VEC(struct poly *) subscripts; /* For each access, one at each pitch. */
    VEC(struct poly) pitches;      /* From the shortest, which is 1. */
};

static struct layout find_layout(const struct accesses *accesses, const struct ir_array *array)
{
    struct arena *arena = accesses->arena;
    struct layout layout = {0};
    stride_list strides = {0};
    VEC_PUSH(arena, strides, (ir_expr_list){0});
    VEC_EACH (access, accesses->list)
        if (access->array == array) {
            VEC_PUSH(arena, layout.accesses, access);
            add_strides(arena, &strides, access->offset);
        }
    qsort(strides.items, (size_t)strides.count, sizeof *strides.items, by_length);
    VEC_EACH (access, layout.accesses)
        VEC_PUSH(arena, layout.subscripts, split(arena, strides, (*access)->offset));
    VEC_EACH (stride, strides)
        VEC_PUSH(arena, layout.pitches,
                 poly_of_term(arena, (struct poly_term){.coefficient = 1, .atoms = *stride}));
    return layout;
}

/* How many times every index of one subscript recurs in another: 2 in a[i * n + 2 * i + j]. */
static int64_t padding(struct arena *arena, const struct layout *layout, int row, int column)
{
    int64_t times = 0;
    VEC_EACH (subscripts, layout->subscripts)
        VEC_EACH (term, (*subscripts)[row].terms) {
            if (poly_is_invariant(poly_of_term(arena, *term)))
                continue;
            const int64_t there = poly_coefficient((*subscripts)[column], term->atoms);
            if (!there || there % term->coefficient ||
                (times && times != there / term->coefficient))
                return 0;
            times = there / term->coefficient;
        }
    return times;
}

/* Turns i * n + (2 * i + j) into i * (n + 2) + j. Accesses that had equal subscripts still have,
 * and no others do. */
static void pad_pitches(struct arena *arena, struct layout *layout)
{
    struct poly *pitches = layout->pitches.items;
    for (int row = layout->pitches.count - 1; row > 0; row--)
        for (int column = 0; column < row; column++) {
            const int64_t times = padding(arena, layout, row, column);
            pitches[row] = poly_add(arena, pitches[row], poly_scale(arena, pitches[column], times));
            VEC_EACH (subscripts, layout->subscripts)
                (*subscripts)[column] = poly_sub(arena, (*subscripts)[column],
                                                 poly_scale(arena, (*subscripts)[row], times));
        }
}

/* All that the array's accesses have at one pitch, in bytes for each unit of that pitch. */
struct subscript {
    struct range range;
    int64_t unit; /* It divides every value. */
};

static bool find_subscript(const struct accesses *accesses, const struct layout *layout, int level,
                           struct subscript *subscript)
{
    struct arena *arena = accesses->arena;
    for (int at = 0; at < layout->accesses.count; at++) {
        const struct access *access = layout->accesses.items[at];
        const struct poly value = layout->subscripts.items[at][level];
        struct range range;
        if (!range_at_access(accesses, access, value, &range))
            return false;
        range.high = ir_binary_int(arena, IR_ADD, range.high, level ? 0 : access->size - 1);
        extend_range(arena, &subscript->range, range);
        VEC_EACH (term, value.terms)
            subscript->unit = common_divisor(subscript->unit, term->coefficient);
    }
    return true;
}

const struct ir_expr *rows_stay_apart(const struct accesses *accesses, const struct ir_array *array)
{
    struct arena *arena = accesses->arena;
    struct layout layout = find_layout(accesses, array);
    pad_pitches(arena, &layout);
    /* The subscripts so far must together reach less far than the least step of the next. */
    const struct ir_expr *holds = ir_int(arena, &ir_bool, true), *reach = ir_int(arena, &ir_i64, 0);
    for (int level = 0; level < layout.pitches.count; level++) {
        struct subscript subscript = {0};
        if (!find_subscript(accesses, &layout, level, &subscript))
            return NULL;
        if (ir_equal(subscript.range.low, subscript.range.high))
            continue;
        const struct ir_expr *pitch = poly_expr(arena, layout.pitches.items[level], &ir_i64);
        const struct ir_expr *step = ir_binary_int(arena, IR_MUL, pitch, subscript.unit);
        if (level > 0)
            holds = ir_binary(arena, IR_AND, holds, ir_binary(arena, IR_LT, reach, step));
        const struct ir_expr *span =
            ir_binary(arena, IR_SUB, subscript.range.high, subscript.range.low);
        reach = ir_binary(arena, IR_ADD, reach, ir_binary(arena, IR_MUL, span, pitch));
    }
    return holds;
}
