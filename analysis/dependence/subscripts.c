#include "analysis/dependence/subscripts.h"

#include "analysis/range.h"
#include "ir/build.h"
#include "ir/walk.h"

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

const struct ir_expr *rows_stay_apart(const struct accesses *accesses, const struct ir_array *array)
{
    struct arena *arena = accesses->arena;
    stride_list strides = {0};
    VEC_PUSH(arena, strides, (ir_expr_list){0});
    VEC_EACH (access, accesses->list)
        if (access->array == array)
            add_strides(arena, &strides, access->offset);
    if (strides.count != 2)
        return NULL;
    const struct ir_expr *low = NULL, *high = NULL;
    int64_t unit = 0; /* It divides every row's number. */
    VEC_EACH (access, accesses->list) {
        if (access->array != array)
            continue;
        const struct poly *subscripts = split(arena, strides, access->offset);
        struct range columns;
        if (!poly_range(accesses, subscripts[0], &columns))
            return NULL;
        columns.high = ir_binary_int(arena, IR_ADD, columns.high, access->size);
        low = low ? ir_binary(arena, IR_MIN, low, columns.low) : columns.low;
        high = high ? ir_binary(arena, IR_MAX, high, columns.high) : columns.high;
        VEC_EACH (term, subscripts[1].terms)
            unit = common_divisor(unit, term->coefficient);
    }
    const struct poly row = poly_of_term(arena, (struct poly_term){unit, strides.items[1]});
    return ir_binary(arena, IR_LE, ir_binary(arena, IR_SUB, high, low),
                     poly_expr(arena, row, &ir_i64));
}
