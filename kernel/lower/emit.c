#include "kernel/lower/emit.h"

#include "ir/intrinsic.h"
#include "kernel/lower/objects/objects.h"

#include <assert.h>

struct ir_stmt *emit(struct lowering *l, struct ir_stmt stmt)
{
    if (!stmt.loc.file)
        stmt.loc = l->loc;
    return ir_add(l->arena, l->block, stmt);
}

void emit_assign(struct lowering *l, value_ref target, value_ref value)
{
    emit(l, (struct ir_stmt){.kind = IR_ASSIGN, .target = target, .value = value});
}

void emit_all(struct lowering *l, const ir_block *block)
{
    ir_append(l->arena, l->block, block);
}

value_ref emit_declaration(struct lowering *l, const char *name, const struct ir_type *type)
{
    struct ir_var *var = ir_new_var(l->arena, IR_LOCAL, name, type);
    emit(l, (struct ir_stmt){.kind = IR_DECLARE, .var = var});
    return ir_use(l->arena, var);
}

value_ref emit_variable(struct lowering *l, const char *name, value_ref value)
{
    value_ref local = emit_declaration(l, name, value->type);
    VEC_LAST(*l->block)->value = value;
    return local;
}

value_ref define(struct lowering *l, const char *name, value_ref value)
{
    value_ref local = emit_variable(l, name, value);
    table_put(l->arena, &l->definitions, local->var, value);
    return local;
}

ir_block *emit_into(struct lowering *l, ir_block *block)
{
    ir_block *before = l->block;
    l->block = block;
    return before;
}

ir_block *open_if(struct lowering *l, value_ref condition)
{
    return emit_into(l, &emit(l, (struct ir_stmt){.kind = IR_IF, .value = condition})->body);
}

struct ir_stmt *emit_count(struct lowering *l, const char *name, value_ref count)
{
    if (count->kind == IR_INT && count->integer >= 0 && count->integer <= INT32_MAX)
        count = constant(l, &ir_i32, count->integer);
    struct ir_stmt *loop = ir_for(l->arena, l->block, name, constant(l, count->type, 0), count,
                                  constant(l, count->type, 1));
    loop->loc = l->loc;
    return loop;
}

value_ref constant(struct lowering *l, const struct ir_type *type, int64_t value)
{
    if (type->kind == IR_OPAQUE)
        return unknown(l, type, NULL, NULL);
    return type->kind == IR_FLOAT ? ir_real(l->arena, type, (double)value)
                                  : ir_int(l->arena, type, value);
}

value_ref address_of(struct lowering *l, value_ref place)
{
    return ir_address(l->arena, place);
}

value_ref unary(struct lowering *l, enum ir_op op, value_ref operand)
{
    if (operand->type->kind == IR_OPAQUE)
        return unknown(l, operand->type, operand, NULL);
    return ir_unary(l->arena, op, operand);
}

value_ref binary(struct lowering *l, enum ir_op op, value_ref left, value_ref right)
{
    if (left->type->kind == IR_OPAQUE || right->type->kind == IR_OPAQUE)
        return unknown(l, ir_is_comparison(op) ? &ir_bool : left->type, left, right);
    return ir_binary(l->arena, op, left, right);
}

value_ref binary_int(struct lowering *l, enum ir_op op, value_ref left, int64_t right)
{
    bool is_shift = op == IR_SHL || op == IR_SHR;
    return binary(l, op, left, constant(l, is_shift ? &ir_i32 : left->type, right));
}

value_ref choose(struct lowering *l, value_ref condition, value_ref then, value_ref otherwise)
{
    return ir_select(l->arena, condition, then, otherwise);
}

/* A pointer to an array is turned into one to its elements by subscripts, which keep its shape. */
static value_ref cast_pointer(struct lowering *l, const struct ir_type *type, value_ref pointer)
{
    while (pointer->kind == IR_CAST && pointer->operands[0]->type->kind == IR_POINTER)
        pointer = pointer->operands[0];
    const struct ir_type *inner = pointer->type->element;
    int depth = 0;
    for (; inner->kind == IR_ARRAY && !ir_same_type(inner, type->element); depth++)
        inner = inner->element;
    if (!ir_same_type(inner, type->element))
        return ir_cast(l->arena, type, pointer);
    value_ref zero = constant(l, &ir_i32, 0);
    for (; depth > 0; depth--)
        pointer = address_of(l, ir_index(l->arena, place_at(l, pointer, zero), zero));
    return pointer;
}

value_ref cast(struct lowering *l, const struct ir_type *type, value_ref value)
{
    if (ir_same_type(type, value->type))
        return value;
    bool from_pointer = value->type->kind == IR_POINTER, to_pointer = type->kind == IR_POINTER;
    if ((from_pointer || to_pointer) && ir_is_int(value, 0))
        return constant(l, type, 0);
    if (from_pointer && to_pointer)
        return cast_pointer(l, type, value);
    if (ir_is_number(type) &&
        (ir_is_number(value->type) || value->type->kind == IR_BOOL || from_pointer))
        return ir_cast(l->arena, type, value);
    obstacle(l, to_pointer ? "a cast from an integer to a pointer"
                           : "a cast to or from a union or a vector");
    return unknown(l, type, value, NULL);
}

value_ref truth(struct lowering *l, value_ref value)
{
    value_ref inner = value;
    while (inner->kind == IR_CAST && ir_is_number(inner->type))
        inner = inner->operands[0];
    if (inner->type->kind == IR_BOOL)
        return inner;
    if (value->type->kind == IR_INTEGER && value->type->size < 4)
        value = cast(l, &ir_i32, value);
    return binary_int(l, IR_NE, value, 0);
}

value_ref reinterpret(struct lowering *l, const struct ir_type *type, value_ref number)
{
    bool from_float = number->type->kind == IR_FLOAT, is_wide = type->size == 8;
    if (from_float && type->kind == IR_INTEGER)
        number = intrinsic(l, is_wide ? "double_bits" : "float_bits", number, NULL, NULL);
    if (!from_float && type->kind == IR_FLOAT)
        number = intrinsic(l, is_wide ? "bits_double" : "bits_float", number, NULL, NULL);
    return cast(l, type, number);
}

value_ref intrinsic(struct lowering *l, const char *name, value_ref a, value_ref b, value_ref c)
{
    const struct intrinsic *function = find_intrinsic(name);
    assert(function);
    value_ref arguments[] = {a, b, c};
    for (int i = 0; i < function->arity && i < COUNT_OF(arguments); i++) {
        assert(arguments[i]);
        arguments[i] = cast(l, function->parameters[i], arguments[i]);
    }
    return ir_call(l->arena, function->result, function->name, function->arity, arguments);
}

value_ref math(struct lowering *l, const char *name, value_ref a, value_ref b)
{
    return intrinsic(l, a->type->size == 4 ? arena_format(l->arena, "%sf", name) : name, a, b,
                     NULL);
}

void obstacle(struct lowering *l, const char *format, ...)
{
    if (l->loop->obstacle)
        return;
    va_list values;
    va_start(values, format);
    const char *text = arena_vformat(l->arena, format, values);
    va_end(values);
    if (l->frame->function)
        text = arena_format(l->arena, "%s in '%s'", text, l->frame->function->name);
    l->loop->obstacle = text;
    l->loop->obstacle_loc = l->loc;
}

value_ref unknown(struct lowering *l, const struct ir_type *type, value_ref a, value_ref b)
{
    /* Calls are pure, so only reading every counter makes it differ between iterations. */
    value_ref varying = constant(l, &ir_i32, 0);
    VEC_EACH (counter, l->counters)
        varying = ir_call(l->arena, &ir_i32, IR_UNKNOWN, 2, (value_ref[]){varying, *counter});
    value_ref arguments[3] = {varying};
    int count = 1;
    if (a)
        arguments[count++] = a;
    if (b)
        arguments[count++] = b;
    value_ref value = ir_call(l->arena, type, IR_UNKNOWN, count, arguments);
    return type->kind == IR_RECORD ? define(l, "unknown", value) : value;
}
