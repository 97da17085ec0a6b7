#include "kernel/passes/reductions/join.h"

#include <math.h>

const struct ir_expr *identity_of(struct arena *arena, enum ir_op op, const struct ir_type *type)
{
    const bool is_extreme = op == IR_MIN || op == IR_MAX;
    if (is_extreme && type->kind == IR_FLOAT)
        return ir_real(arena, type, op == IR_MIN ? INFINITY : -INFINITY);
    const uint64_t sign = type->is_signed ? UINT64_C(1) << (8 * type->size - 1) : 0;
    if (is_extreme)
        return ir_int(arena, type, (int64_t)(op == IR_MIN ? sign - 1 : sign));
    return ir_cast(arena, type,
                   ir_int(arena, &ir_i64, op == IR_BIT_AND ? -1 : op == IR_MUL || op == IR_AND));
}

const struct ir_expr *joined(struct arena *arena, enum ir_op op, const struct ir_expr *a,
                             const struct ir_expr *b)
{
    const struct ir_type *type = a->type->size < 4 ? &ir_i32 : a->type;
    if (op == IR_AND || op == IR_OR)
        type = &ir_bool;
    else if (type->kind == IR_INTEGER &&
             (op == IR_ADD || op == IR_MUL)) /* In this order it may overflow. */
        type = ir_integer_type(type->size, false);
    return ir_cast(arena, a->type,
                   ir_binary(arena, op, ir_cast(arena, type, a), ir_cast(arena, type, b)));
}

void join_in_shared(struct builder *builder, ir_block *out, enum ir_op op,
                    const struct ir_expr *value, const struct ir_expr *room, struct team team)
{
    struct arena *arena = builder->arena;
    const struct ir_type *type = ir_stored_type(value->type);
    if (!ir_same_type(room->type->element, type))
        room = ir_cast(arena, ir_pointer_to(arena, type),
                       ir_address(arena, ir_index(arena, room, number(builder, 0))));
    const struct ir_expr *own = ir_index(arena, room, builder->thread);
    ir_assign(arena, out, own, ir_cast(arena, type, value));
    add_barrier(builder, out);

    int rounds = 0;
    while (1 << rounds < team.most)
        rounds++;
    struct ir_stmt *each = ir_for(arena, out, "round", number(builder, 1),
                                  number(builder, rounds + 1), number(builder, 1));
    const struct ir_expr *half =
        ir_define(arena, &each->body, "distance",
                  apply(builder, number(builder, 1 << rounds), IR_SHR, ir_use(arena, each->var)));
    const struct ir_expr *has_partner =
        apply(builder, apply(builder, team.rank, IR_LT, half), IR_AND,
              apply(builder, apply(builder, team.rank, IR_ADD, half), IR_LT, team.count));
    const struct ir_expr *partner = ir_index(
        arena, room,
        apply(builder, builder->thread, IR_ADD, apply_int(builder, half, IR_MUL, team.gap)));
    ir_assign(arena, only_if(builder, &each->body, has_partner), own,
              joined(arena, op, own, partner));
    add_barrier(builder, &each->body);

    const struct ir_expr *leader = team.rank == builder->thread
                                       ? number(builder, 0)
                                       : apply(builder, builder->thread, IR_SUB,
                                               apply_int(builder, team.rank, IR_MUL, team.gap));
    ir_assign(arena, out, value, ir_cast(arena, value->type, ir_index(arena, room, leader)));
    add_barrier(builder, out);
}
