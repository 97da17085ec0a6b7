#include "kernel/plan/alignment.h"

#include "ir/build.h"
#include "kernel/form/queries.h"

/* Whether base + bytes is a multiple of `unit`, a power of two. */
static const struct ir_expr *is_multiple_of(struct arena *arena, struct poly bytes, int unit,
                                            const struct ir_expr *base)
{
    struct poly remainder = {0};
    VEC_EACH (term, bytes.terms)
        remainder = poly_add(
            arena, remainder,
            poly_of_term(arena, (struct poly_term){term->coefficient % unit, term->atoms}));
    const struct ir_expr *value =
        ir_binary(arena, IR_ADD, base, poly_expr(arena, remainder, &ir_i64));
    return ir_binary_int(arena, IR_EQ, ir_binary_int(arena, IR_BIT_AND, value, unit - 1), 0);
}

const struct ir_expr *aligned_along(const struct form *form, const struct access *access, int bytes,
                                    const loop_list *excepted, int64_t *lag)
{
    struct arena *arena = form->arena;
    const struct ir_expr *zero = ir_int(arena, &ir_i64, 0),
                         *aligned = ir_int(arena, &ir_bool, true);
    struct poly offset = access->offset;
    for (int depth = access->loops.count - 1; depth >= 0; depth--) {
        const struct ir_stmt *loop = access->loops.items[depth];
        struct poly stride;
        struct access moved = *access;
        moved.offset = offset; /* An inner loop may start at an outer index. */
        if (!stride_along(form, &moved, loop, &stride))
            return NULL;
        if (position_in(excepted, loop) < 0)
            aligned = ir_binary(arena, IR_AND, aligned, is_multiple_of(arena, stride, bytes, zero));
        const bool in_grid =
            depth < form->grid.levels.count && !form->grid.levels.items[depth].is_ragged;
        const struct ir_expr *first = in_grid ? form->grid.levels.items[depth].first : loop->value;
        offset = poly_substitute(arena, offset, loop->var, poly_of(form->accesses, first, NULL));
    }
    if (!poly_is_invariant(offset) || ir_is_int(aligned, false) || access->row)
        return NULL;
    *lag = (poly_constant_term(offset) % bytes + bytes) % bytes;
    offset = poly_sub(arena, offset, poly_constant(arena, poly_constant_term(offset)));
    const struct ir_expr *pointer = ir_cast(arena, &ir_i64, ir_use(arena, access->array->var));
    return ir_binary(arena, IR_AND, aligned, is_multiple_of(arena, offset, bytes, pointer));
}
