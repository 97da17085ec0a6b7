#include "analysis/dependence/subscripts.h"

#include "analysis/range.h"
#include "ir/build.h"
#include "ir/walk.h"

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
                quotient.count < factors.count)
                best = at, factors = quotient;
        struct poly part = poly_constant(arena, term->coefficient);
        VEC_EACH (factor, factors)
            part = poly_mul(arena, part, poly_atom(arena, *factor));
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

const struct access *slot_of(const struct accesses *accesses, const struct access *access)
{
    VEC_EACH (slot, accesses->list)
        if (ir_equal(see_through(accesses, slot->place), access->row->operands[0]))
            return slot;
    return NULL;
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
        meet = isl_set_intersect(
            meet, overlap(a, slot_of(model->accesses, one), b, slot_of(model->accesses, other)));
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

static int by_length(const void *a, const void *b)
{
    return ((const ir_expr_list *)a)->count - ((const ir_expr_list *)b)->count;
}

/* All that the array's accesses have at one stride, in bytes for each unit of that stride. */
struct subscript {
    struct range range;
    int64_t unit; /* It divides every value. */
};

static bool widen_subscript(const struct accesses *accesses, const struct access *access,
                            struct subscript *subscript, struct poly value, int64_t size)
{
    struct arena *arena = accesses->arena;
    struct range range, *all = &subscript->range;
    if (!range_at_access(accesses, access, value, &range))
        return false;
    range.high = ir_binary_int(arena, IR_ADD, range.high, size - 1);
    all->low = all->low ? ir_binary(arena, IR_MIN, all->low, range.low) : range.low;
    all->high = all->high ? ir_binary(arena, IR_MAX, all->high, range.high) : range.high;
    VEC_EACH (term, value.terms)
        subscript->unit = common_divisor(subscript->unit, term->coefficient);
    return true;
}

const struct ir_expr *rows_stay_apart(const struct accesses *accesses, const struct ir_array *array)
{
    struct arena *arena = accesses->arena;
    stride_list strides = {0};
    VEC_PUSH(arena, strides, (ir_expr_list){0});
    VEC_EACH (access, accesses->list)
        if (access->array == array)
            add_strides(arena, &strides, access->offset);
    qsort(strides.items, (size_t)strides.count, sizeof *strides.items, by_length);
    struct subscript *subscripts = NEW_ARRAY(arena, struct subscript, strides.count);
    VEC_EACH (access, accesses->list) {
        const struct poly *values = split(arena, strides, access->offset);
        for (int at = 0; access->array == array && at < strides.count; at++)
            if (!widen_subscript(accesses, access, &subscripts[at], values[at],
                                 at ? 1 : access->size))
                return NULL;
    }
    /* Each subscript must span less than the least step of the next. */
    const struct ir_expr *holds = ir_int(arena, &ir_bool, true);
    for (int at = 1; at < strides.count; at++) {
        struct poly_term step = {.coefficient = subscripts[at].unit};
        if (!divide(arena, strides.items[at], strides.items[at - 1], &step.atoms))
            return NULL;
        const struct range *row = &subscripts[at - 1].range;
        holds = ir_binary(arena, IR_AND, holds,
                          ir_binary(arena, IR_LT, ir_binary(arena, IR_SUB, row->high, row->low),
                                    poly_expr(arena, poly_of_term(arena, step), &ir_i64)));
    }
    return holds;
}

bool has_padded_stride(struct arena *arena, const struct access *access)
{
    stride_list strides = {0};
    VEC_PUSH(arena, strides, (ir_expr_list){0});
    add_strides(arena, &strides, access->offset);
    const struct poly *subscripts = split(arena, strides, access->offset);
    VEC_EACH (loop, access->loops) {
        int mentions = 0;
        struct poly stride, rest;
        for (int at = 0; at < strides.count; at++)
            mentions += poly_split(arena, subscripts[at], (*loop)->var, &stride, &rest) &&
                        stride.terms.count;
        if (mentions > 1)
            return true;
    }
    return false;
}
