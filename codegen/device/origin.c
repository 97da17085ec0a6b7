#include "codegen/device/origin.h"

#include "ir/walk.h"

/* The pointer that a cast or an address is made from, or null. */
static const struct ir_expr *made_from(const struct ir_expr *pointer)
{
    if (pointer->kind == IR_CAST && pointer->operands[0]->type->kind == IR_POINTER)
        return pointer->operands[0];
    return pointer->kind == IR_ADDRESS ? ir_place_pointer(pointer->operands[0]) : NULL;
}

const struct ir_expr *pointer_origin(const struct ir_expr *pointer)
{
    while (made_from(pointer))
        pointer = made_from(pointer);
    return pointer;
}

const struct ir_var *enclosing_var(const struct ir_expr *place)
{
    if (ir_place_var(place))
        return ir_place_var(place);
    const struct ir_expr *origin = pointer_origin(ir_place_pointer(place));
    return ir_addressed_var(origin);
}

/* The variable that holds the pointer at a place, as far as that is known; or null. */
static const struct ir_var *holder_of(const struct ir_expr *place)
{
    if (ir_place_var(place))
        return ir_place_var(place);
    const struct ir_expr *origin = pointer_origin(ir_place_pointer(place));
    if (origin->kind == IR_SELECT)
        origin = pointer_origin(origin->operands[origin->operands[1]->kind == IR_INT ? 2 : 1]);
    if (origin->kind == IR_ADDRESS)
        return ir_addressed_var(origin);
    const struct ir_var *through = ir_is_place(origin) ? holder_of(origin) : NULL;
    return through && through->targets.count ? through->targets.items[0] : NULL;
}

enum ir_space place_space(const struct ir_expr *place)
{
    const struct ir_var *var = ir_place_var(place);
    if (!var)
        return pointer_space(ir_place_pointer(place));
    if (var->storage == IR_CONSTANT)
        return SPACE_CONSTANT;
    return var->storage == IR_SHARED ? SPACE_SHARED : SPACE_PRIVATE;
}

enum ir_space pointer_space(const struct ir_expr *pointer)
{
    pointer = pointer_origin(pointer);
    if (pointer->kind == IR_ADDRESS)
        return place_space(pointer->operands[0]);
    if (pointer->kind == IR_SELECT)
        return pointer_space(pointer->operands[pointer->operands[1]->kind == IR_INT ? 2 : 1]);
    const struct ir_var *holder = ir_is_place(pointer) ? holder_of(pointer) : NULL;
    return holder && holder->storage == IR_LOCAL ? holder->target_space : SPACE_GLOBAL;
}
