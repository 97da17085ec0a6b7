/* Whether sunk loops keep different values of their index apart in an array. There are three ways
 * to show it: each value has a window of its own, the accesses are a row and a column that cross in
 * one iteration, or isl finds no dependence. */
#include "analysis/dependence/proof.h"
#include "analysis/range.h"
#include "ir/build.h"
#include "kernel/form/queries.h"
#include "kernel/form/transforms/sinking.h"
#include "support/integer.h"

/* The depth, in its `loops`, of the one sunk loop around an access; or -1. */
static int sunk_depth(const struct sinking *sinking, const struct access *access)
{
    for (int depth = 0; depth < access->loops.count; depth++)
        if (is_sunk(sinking, access->loops.items[depth]))
            return depth;
    return -1;
}

/* ---- Windows */

/* Whether it keeps one value through an iteration of the grid, as `start = first[i]` does. */
static bool is_fixed_in_iteration(const struct form *form, const struct ir_expr *atom)
{
    while (atom->kind == IR_CAST)
        atom = atom->operands[0];
    VEC_EACH (stmt, *form->grid.body)
        if (atom->kind == IR_VAR && (*stmt)->kind == IR_DECLARE && (*stmt)->var == atom->var)
            return is_stable(form->accesses, atom);
    return follows_grid(form, atom);
}

/* Splits an offset into what one iteration of the grid keeps fixed, and the rest. */
static struct poly part_within_iteration(const struct form *form, struct poly offset,
                                         struct poly *fixed)
{
    struct poly varying = {0};
    *fixed = (struct poly){0};
    VEC_EACH (term, offset.terms) {
        struct poly *part = fixed;
        VEC_EACH (atom, term->atoms)
            if (!is_fixed_in_iteration(form, *atom))
                part = &varying;
        *part = poly_add(form->arena, *part, poly_of_term(form->arena, *term));
    }
    return varying;
}

/* The bytes that one value of the index touches. Each step of the index moves them by `stride`. */
struct window {
    const struct access *first;
    struct poly stride, start;
    struct range bytes;                /* From `start`, with `high` one past the end. */
    const struct ir_expr *never_wraps; /* Under which the offsets are their polynomials. */
};

/* Where the index picks the row, the window is one of slots in the row's table. The launch sees to
 * it that written rows differ, if it knows their boxes. Rows never overlap in part, so otherwise it
 * does not matter which row it is. */
static const struct access *moved_by(const struct accesses *accesses, const struct access *access,
                                     const struct ir_var *index)
{
    struct range bytes;
    while (access && ir_mentions(access->row, index))
        access = !access->may_wrap && poly_range(accesses, access->offset, &bytes)
                     ? row_pointer_read(accesses, access)
                     : NULL;
    return access;
}

static bool widen_window(const struct sinking *sinking, const struct access *whole,
                         struct window *window)
{
    const struct form *form = sinking->form;
    struct arena *arena = form->arena;
    const int depth = sunk_depth(sinking, whole);
    const struct ir_var *index = whole->loops.items[depth]->var;
    const struct access *access = moved_by(form->accesses, whole, index);
    const struct ir_expr *exact = access ? never_wraps(form, access) : NULL;
    struct poly stride, rest, start;
    if (!exact || !access->has_offset ||
        !poly_split(arena, access->offset, index, &stride, &rest) || !poly_is_invariant(stride))
        return false;
    const struct poly within = part_within_iteration(form, rest, &start);
    for (int outer = form->grid.levels.count; outer < depth; outer++)
        if (poly_mentions(within, whole->loops.items[outer]->var))
            return false;
    if (!window->first)
        *window = (struct window){access, stride, start, .never_wraps = window->never_wraps};
    const struct poly shift = poly_sub(arena, start, window->start);
    struct range bytes;
    if (!poly_equal(stride, window->stride) || access->array != window->first->array ||
        !poly_is_constant(shift, NULL) ||
        !poly_range(form->accesses, poly_add(arena, within, shift), &bytes))
        return false;
    bytes.high = ir_binary_int(arena, IR_ADD, bytes.high, access->size);
    extend_range(arena, &window->bytes, bytes);
    window->never_wraps = ir_binary(arena, IR_AND, window->never_wraps, exact);
    return true;
}

/* The condition under which a window is no wider than its stride, or null. */
static const struct ir_expr *when_windows_differ(const struct sinking *sinking,
                                                 const struct ir_array *array)
{
    const struct form *form = sinking->form;
    struct arena *arena = form->arena;
    struct window window = {.never_wraps = ir_int(arena, &ir_bool, true)};
    VEC_EACH (access, form->accesses->list) {
        if (access->array != array)
            continue;
        const int depth = sunk_depth(sinking, access);
        /* A pragma vouches for one run of its loop, and not for several loops fused. */
        const bool is_promised = sinking->loops.count == 1 && sinking->loops.items[0]->parallel &&
                                 depth == form->grid.levels.count;
        if (depth < 0 || (!is_promised && !widen_window(sinking, access, &window)))
            return NULL;
    }
    if (!window.first)
        return ir_int(arena, &ir_bool, true);
    const struct ir_expr *stride = poly_expr(arena, window.stride, &ir_i64);
    const struct ir_expr *width = ir_binary(arena, IR_SUB, window.bytes.high, window.bytes.low);
    return ir_binary(arena, IR_AND, window.never_wraps,
                     ir_binary(arena, IR_GE, ir_magnitude(arena, stride), width));
}

/* ---- A row and a column */

/* The offsets of the array's accesses, in terms of the new index. False unless there are two. */
static bool find_two_offsets(const struct sinking *sinking, const struct ir_array *array,
                             struct poly offsets[2], int64_t *size)
{
    struct arena *arena = sinking->form->arena;
    int count = 0;
    VEC_EACH (access, sinking->form->accesses->list) {
        const int depth = sunk_depth(sinking, access);
        if (access->array != array)
            continue;
        if (depth < 0 || !access->has_offset || access->row || access->may_wrap)
            return false;
        const struct poly offset =
            poly_substitute(arena, access->offset, access->loops.items[depth]->var,
                            poly_var(arena, sinking->index));
        int at = 0;
        while (at < count && !poly_equal(offsets[at], offset))
            at++;
        if (at == 2)
            return false;
        offsets[at] = offset;
        count += at == count;
        *size = max_of(*size, access->size);
    }
    return count == 2;
}

/* A row and a column, as in c[i][j] = c[j][i] = x. They cross where j is i, which is one iteration,
 * and nowhere else as long as the row is shorter than a step down the column. Returns that
 * condition, or null for other accesses. */
static const struct ir_expr *when_row_is_short(const struct sinking *sinking,
                                               const struct ir_array *array)
{
    const struct form *form = sinking->form;
    struct arena *arena = form->arena;
    struct poly offsets[2], strides[2], rest;
    int64_t size = 0, along;
    if (!find_two_offsets(sinking, array, offsets, &size))
        return NULL;
    for (int at = 0; at < 2; at++)
        if (!poly_split(arena, offsets[at], sinking->index, &strides[at], &rest) ||
            !poly_is_invariant(strides[at]) || !follows_grid(form, poly_expr(arena, rest, &ir_i64)))
            return NULL;
    const int row = !poly_equal(strides[0], poly_constant(arena, size));
    if (!poly_is_constant(strides[row], &along) || along != size)
        return NULL;
    VEC_EACH (level, form->grid.levels) {
        const struct poly outer = poly_var(arena, level->loop->var);
        struct range apart;
        if (poly_substitute(arena, poly_sub(arena, offsets[0], offsets[1]), sinking->index, outer)
                .terms.count ||
            !poly_range(form->accesses, poly_sub(arena, poly_var(arena, sinking->index), outer),
                        &apart))
            continue;
        const struct ir_expr *reach = ir_binary(arena, IR_MAX, ir_magnitude(arena, apart.low),
                                                ir_magnitude(arena, apart.high));
        const struct ir_expr *bytes =
            ir_binary_int(arena, IR_MUL, ir_binary_int(arena, IR_ADD, reach, 1), size);
        return ir_binary(arena, IR_LE, bytes,
                         ir_magnitude(arena, poly_expr(arena, strides[!row], &ir_i64)));
    }
    return NULL;
}

/* ---- By isl */

/* The condition under which isl shows it, or null. */
static const struct ir_expr *when_proved(const struct sinking *sinking, const struct form *sunk,
                                         const struct ir_array *array)
{
    const struct form *form = sinking->form;
    const int depth = form->grid.levels.count;
    bool is_direct = sinking->loops.count == 1;
    VEC_EACH (access, form->accesses->list) {
        if (access->array == array && access->may_wrap)
            return NULL;
        is_direct &= access->array != array || sunk_depth(sinking, access) == depth;
    }
    if (array->parent || array_is_reduced(form->loop, array) || depth >= sunk->grid.levels.count)
        return NULL;
    /* Where the loop stands now, what was loaded before it is still fixed. */
    return is_direct ? when_independent(form->accesses, sinking->loops.items[0], array)
                     : when_independent(sunk->accesses, sunk->grid.levels.items[depth].loop, array);
}

const struct ir_expr *when_indices_stay_apart(const struct sinking *sinking,
                                              const struct form *sunk, const struct ir_array *array)
{
    struct arena *arena = sinking->form->arena;
    const struct ir_expr *seen = when_row_is_short(sinking, array);
    if (!seen)
        seen = when_windows_differ(sinking, array);
    if (!seen)
        seen = ir_int(arena, &ir_bool, false);
    /* Those two may assume more than a proof does, so either condition will do. */
    const struct ir_expr *proved = ir_is_int(seen, true) ? NULL : when_proved(sinking, sunk, array);
    return proved && !ir_equal(proved, seen) ? ir_binary(arena, IR_OR, proved, seen) : seen;
}
