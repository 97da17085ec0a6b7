/* Lvalues: finding the object that an expression names, reading it and writing it.
 *
 * A bit-field or a misaligned object is put together from its bytes, least significant first. That
 * touches no neighbour, and asks no alignment of the device. */
#include "kernel/lower/effects.h"
#include "kernel/lower/emit.h"
#include "kernel/lower/expr/expr.h"
#include "kernel/lower/objects/objects.h"
#include "kernel/lower/stmt/stmt.h"

#include <stdlib.h>

/* Subscripts are added in 64 bits, as the addresses would be. */
static value_ref add_subscripts(struct lowering *l, value_ref a, value_ref b)
{
    if (ir_is_int(a, 0) || ir_is_int(b, 0))
        return ir_is_int(a, 0) ? b : a;
    return binary(l, IR_ADD, cast(l, &ir_i64, a), cast(l, &ir_i64, b));
}

value_ref place_at(struct lowering *l, value_ref pointer, value_ref index)
{
    if (pointer->kind == IR_ADDRESS) {
        value_ref place = pointer->operands[0];
        if (ir_is_int(index, 0))
            return place;
        if (place->kind == IR_INDEX)
            return ir_index(l->arena, place->operands[0],
                            add_subscripts(l, place->operands[1], index));
    }
    return ir_index(l->arena, pointer, index);
}

value_ref place_after(struct lowering *l, value_ref place, int64_t count)
{
    return place_at(l, address_of(l, place),
                    constant(l, count <= INT32_MAX ? &ir_i32 : &ir_i64, count));
}

value_ref first_byte(struct lowering *l, value_ref place)
{
    value_ref bytes = cast(l, ir_pointer_to(l->arena, &ir_u8), address_of(l, place));
    return place_at(l, bytes, constant(l, &ir_i32, 0));
}

value_ref first_element(struct lowering *l, value_ref array)
{
    return ir_index(l->arena, array, constant(l, &ir_i32, 0));
}

struct lvalue plain_lvalue(const struct type *type, value_ref place)
{
    return (struct lvalue){.type = type, .place = place};
}

struct lvalue object_at(struct lowering *l, const struct type *type, value_ref pointer,
                        value_ref index)
{
    bool is_flat = type->kind == TYPE_ARRAY && type_size(type) <= 0;
    if (!index)
        index = constant(l, &ir_i32, 0);
    else if (is_flat)
        index = binary(l, IR_MUL, cast(l, &ir_i64, index), flat_count(l, type));
    struct lvalue object = {type, place_at(l, pointer, index),
                            is_flat ? LVALUE_ELEMENTS : LVALUE_PLAIN, 0, 0};
    if (type->align_override && type->align_override < object.place->type->align)
        return (struct lvalue){type, first_byte(l, object.place), LVALUE_BYTES, 0, 0};
    return object;
}

value_ref pointer_to(struct lowering *l, struct lvalue object)
{
    bool is_array = object.type->kind == TYPE_ARRAY;
    if (object.form == LVALUE_PLAIN && is_array)
        return address_of(l, first_element(l, object.place));
    const struct ir_type *target = lower_target_type(l, is_array ? object.type->base : object.type);
    if (object.form == LVALUE_BYTES && target->align > 1)
        obstacle(l, "a pointer to a misaligned member");
    return cast(l, ir_pointer_to(l->arena, target), address_of(l, object.place));
}

struct lvalue element_of(struct lowering *l, struct lvalue array, value_ref index)
{
    const struct type *element = array.type->base;
    if (array.form != LVALUE_BYTES)
        return object_at(l, element, pointer_to(l, array), index);
    value_ref offset = binary_int(l, IR_MUL, cast(l, &ir_i64, index), type_size(element));
    return (struct lvalue){element, place_at(l, address_of(l, array.place), offset), LVALUE_BYTES,
                           0, 0};
}

/* Part of an object that the IR knows nothing about. */
static struct lvalue unknown_part(struct lowering *l, const struct type *type, value_ref whole)
{
    const struct ir_type *pointer = ir_pointer_to(l->arena, lower_target_type(l, type));
    return object_at(l, type, unknown(l, pointer, whole, NULL), NULL);
}

struct lvalue part_of(struct lowering *l, struct lvalue number, bool imaginary)
{
    const struct type *type = number.type->base;
    if (number.form == LVALUE_BYTES)
        return (struct lvalue){type, place_after(l, number.place, imaginary * type_size(type)),
                               LVALUE_BYTES, 0, 0};
    if (number.place->type->kind != IR_RECORD)
        return unknown_part(l, type, number.place);
    const struct ir_field *field = &number.place->type->fields.items[imaginary];
    struct lvalue part = plain_lvalue(type, ir_member(l->arena, number.place, field));
    part.place = ir_located(l->arena, part.place, number.place->loc);
    return part;
}

static struct lvalue lower_subscript(struct lowering *l, const struct expr *expr)
{
    const struct expr *base = expr->index.base;
    if (base->kind == EXPR_CAST && base->cast.kind == CAST_ARRAY_DECAY) {
        struct lvalue array = lower_lvalue(l, base->cast.operand);
        return element_of(l, array, lower_value(l, expr->index.index));
    }
    value_ref pointer = lower_value(l, base), index = lower_value(l, expr->index.index);
    if (base->type->kind != TYPE_POINTER)
        return unknown_part(l, expr->type, pointer);
    return object_at(l, expr->type, pointer,
                     cast(l, index->type->size > 8 ? &ir_i64 : index->type, index));
}

static struct lvalue find_object(struct lowering *l, const struct expr *expr)
{
    switch (expr->kind) {
    case EXPR_NAME:
        return lower_name(l, expr->symbol);
    case EXPR_STRING:
        return lower_string(l, expr);
    case EXPR_COMPOUND_LITERAL:
        return lower_compound_literal(l, expr);
    case EXPR_DEREF:
        return object_at(l, expr->type, lower_value(l, expr->operand), NULL);
    case EXPR_INDEX:
        return lower_subscript(l, expr);
    case EXPR_MEMBER:
        return member_of(l, lower_lvalue(l, expr->member.base), expr->member.member);
    case EXPR_UNARY:
        if (!expr_is_lvalue(expr))
            break;
        if (expr->unary.operand->type->kind != TYPE_COMPLEX)
            return lower_lvalue(l, expr->unary.operand);
        return part_of(l, lower_lvalue(l, expr->unary.operand), expr->unary.op == OP_IMAG);
    default:
        break;
    }
    value_ref value = lower_value(l, expr);
    return plain_lvalue(expr->type, ir_is_place(value) ? value : define(l, "value", value));
}

struct lvalue lower_lvalue(struct lowering *l, const struct expr *expr)
{
    struct lvalue object = find_object(l, expr);
    if (ir_is_place(object.place))
        object.place = ir_located(l->arena, object.place, expr->loc);
    return object;
}

/* ---- Reading and writing */

static int width_of(struct lvalue object)
{
    return object.bit_width ? object.bit_width : 8 * (int)type_size(object.type);
}

static value_ref byte_of(struct lowering *l, struct lvalue object, int which)
{
    return ir_located(l->arena, place_after(l, object.place, which), object.place->loc);
}

/* Shifts left by `count`, or right if that is negative. */
static value_ref shift(struct lowering *l, value_ref bits, int count)
{
    return count == 0 ? bits : binary_int(l, count > 0 ? IR_SHL : IR_SHR, bits, abs(count));
}

static value_ref load_bits(struct lowering *l, struct lvalue object, const struct ir_type *type)
{
    int width = width_of(object);
    const struct ir_type *word = width > 32 ? &ir_u64 : &ir_u32;
    value_ref bits = NULL;
    for (int at = -object.bit_offset, which = 0; at < width; at += 8, which++) {
        value_ref piece = shift(l, cast(l, word, byte_of(l, object, which)), at);
        bits = bits ? binary(l, IR_BIT_OR, bits, piece) : piece;
    }
    int spare = 8 * (int)word->size - width;
    if (object.bit_width && type->is_signed)
        bits = shift(l, cast(l, ir_integer_type(word->size, true), shift(l, bits, spare)), -spare);
    else if (object.bit_width && spare)
        bits = binary_int(l, IR_BIT_AND, bits, (int64_t)((UINT64_C(1) << width) - 1));
    return reinterpret(l, type, bits);
}

static void store_bits(struct lowering *l, struct lvalue object, value_ref value)
{
    int width = width_of(object);
    const struct ir_type *word = width > 32 ? &ir_u64 : &ir_u32;
    value_ref bits = reinterpret(l, word, value);
    if (object.bit_offset + width > 8)
        bits = hold(l, "bits", bits);
    for (int at = -object.bit_offset, which = 0; at < width; at += 8, which++) {
        value_ref byte = byte_of(l, object, which), piece = shift(l, bits, -at);
        int mask =
            (at < 0 ? 0xff << -at : 0xff) & (width - at < 8 ? (1 << (width - at)) - 1 : 0xff);
        if (mask != 0xff)
            piece =
                binary(l, IR_BIT_OR, binary_int(l, IR_BIT_AND, cast(l, word, byte), 0xff ^ mask),
                       binary_int(l, IR_BIT_AND, piece, mask));
        emit_assign(l, byte, cast(l, &ir_u8, piece));
    }
}

static bool is_atomic(struct lvalue object)
{
    return (object.type->qualifiers & QUALIFIER_ATOMIC) != 0;
}

value_ref load(struct lowering *l, struct lvalue object)
{
    struct ir_stmt *step = is_atomic(object) ? begin_atomic(l, object) : NULL;
    if (step)
        return ir_use(l->arena, step->var);
    if (object.form != LVALUE_BYTES)
        return object.place;
    const struct ir_type *type = lower_type(l, object.type);
    if (ir_is_number(type))
        return load_bits(l, object, type);
    if (type_size(object.type) == 0) /* An empty struct has no byte of its own to access. */
        return unknown(l, type, NULL, NULL);
    if (ir_holds_pointer(type))
        obstacle(l, "a pointer in a packed struct");
    struct lvalue copy = plain_lvalue(object.type, emit_declaration(l, "aligned", type));
    table_put(l->arena, &l->addressed, copy.place->var, copy.place->var);
    copy_places(l, first_byte(l, copy.place), object.place, constant(l, &ir_i64, type->size));
    return copy.place;
}

void store(struct lowering *l, struct lvalue object, value_ref value)
{
    if (is_atomic(object)) {
        value = hold(l, "operand", value);
        struct ir_stmt *step = begin_atomic(l, object);
        if (step) {
            step->value = value;
            return;
        }
    }
    if (object.form != LVALUE_BYTES) {
        emit_assign(l, object.place, value);
    } else if (ir_is_number(value->type)) {
        store_bits(l, object, value);
    } else if (type_size(object.type) != 0) {
        if (ir_holds_pointer(value->type))
            obstacle(l, "a pointer in a packed struct");
        struct lvalue copy = plain_lvalue(object.type, define(l, "aligned", value));
        copy_places(l, object.place, first_byte(l, copy.place),
                    constant(l, &ir_i64, value->type->size));
    }
}
