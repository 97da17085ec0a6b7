/* Copying and zeroing objects of any type. The IR cannot assign an array, so that takes a loop. */
#include "kernel/lower/emit.h"
#include "kernel/lower/objects/objects.h"

value_ref nth_place(struct lowering *l, value_ref first, value_ref index)
{
    return ir_located(l->arena, place_at(l, address_of(l, first), index), l->loc);
}

value_ref open_loop_over(struct lowering *l, value_ref count)
{
    if (ir_is_int(count, 1))
        return constant(l, &ir_i32, 0);
    struct ir_stmt *loop = emit_count(l, "at", count);
    emit_into(l, &loop->body);
    return ir_use(l->arena, loop->var);
}

void copy_place(struct lowering *l, value_ref target, value_ref source)
{
    if (target->type->kind == IR_ARRAY)
        copy_places(l, first_element(l, target), first_element(l, source),
                    constant(l, &ir_i64, target->type->length));
    else
        emit_assign(l, target, source);
}

void copy_places(struct lowering *l, value_ref target, value_ref source, value_ref count)
{
    ir_block *outer = l->block;
    value_ref at = open_loop_over(l, count);
    copy_place(l, nth_place(l, target, at), nth_place(l, source, at));
    emit_into(l, outer);
}

void zero_places(struct lowering *l, value_ref first, value_ref count)
{
    ir_block *outer = l->block;
    zero_place(l, nth_place(l, first, open_loop_over(l, count)));
    emit_into(l, outer);
}

void zero_place(struct lowering *l, value_ref place)
{
    const struct ir_type *type = place->type;
    if (type->kind == IR_ARRAY)
        zero_places(l, first_element(l, place), constant(l, &ir_i64, type->length));
    else if (type->kind != IR_RECORD)
        emit_assign(l, place, constant(l, type, 0));
    VEC_EACH (field, type->fields)
        zero_place(l, ir_located(l->arena, ir_member(l->arena, place, field), place->loc));
}
