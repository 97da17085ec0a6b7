#include "ir/type.h"

const struct ir_type ir_void = {.kind = IR_VOID, .size = 1, .align = 1};
const struct ir_type ir_bool = {.kind = IR_BOOL, .size = 1, .align = 1};
const struct ir_type ir_i8 = {.kind = IR_INTEGER, .size = 1, .align = 1, .is_signed = true};
const struct ir_type ir_u8 = {.kind = IR_INTEGER, .size = 1, .align = 1};
const struct ir_type ir_i16 = {.kind = IR_INTEGER, .size = 2, .align = 2, .is_signed = true};
const struct ir_type ir_u16 = {.kind = IR_INTEGER, .size = 2, .align = 2};
const struct ir_type ir_i32 = {.kind = IR_INTEGER, .size = 4, .align = 4, .is_signed = true};
const struct ir_type ir_u32 = {.kind = IR_INTEGER, .size = 4, .align = 4};
const struct ir_type ir_i64 = {.kind = IR_INTEGER, .size = 8, .align = 8, .is_signed = true};
const struct ir_type ir_u64 = {.kind = IR_INTEGER, .size = 8, .align = 8};
const struct ir_type ir_f32 = {.kind = IR_FLOAT, .size = 4, .align = 4, .is_signed = true};
const struct ir_type ir_f64 = {.kind = IR_FLOAT, .size = 8, .align = 8, .is_signed = true};

const struct ir_type *ir_integer_type(int64_t size, bool is_signed)
{
    switch (size) {
    case 1:
        return is_signed ? &ir_i8 : &ir_u8;
    case 2:
        return is_signed ? &ir_i16 : &ir_u16;
    case 4:
        return is_signed ? &ir_i32 : &ir_u32;
    default:
        return is_signed ? &ir_i64 : &ir_u64;
    }
}

static const struct ir_type *derived(struct arena *arena, struct ir_type type)
{
    return arena_copy(arena, &type, sizeof type);
}

const struct ir_type *ir_pointer_to(struct arena *arena, const struct ir_type *element)
{
    return derived(arena,
                   (struct ir_type){.kind = IR_POINTER, .size = 8, .align = 8, .element = element});
}

const struct ir_type *ir_array_of(struct arena *arena, const struct ir_type *element,
                                  int64_t length)
{
    return derived(arena, (struct ir_type){.kind = IR_ARRAY,
                                           .size = element->size * length,
                                           .align = element->align,
                                           .element = element,
                                           .length = length});
}

const struct ir_type *ir_vector_of(struct arena *arena, const struct ir_type *element, int length)
{
    const int64_t size = element->size * length;
    return derived(
        arena,
        (struct ir_type){
            .kind = IR_VECTOR, .size = size, .align = size, .element = element, .length = length});
}

const struct ir_type *ir_stored_type(const struct ir_type *type)
{
    return type->kind == IR_BOOL ? &ir_u8 : type;
}

const struct ir_type *ir_innermost_element(const struct ir_type *type)
{
    while (type->kind == IR_ARRAY)
        type = type->element;
    return type;
}

bool ir_same_type(const struct ir_type *a, const struct ir_type *b)
{
    if (a == b)
        return true;
    if (a->kind != b->kind || a->size != b->size || a->is_signed != b->is_signed ||
        a->kind == IR_RECORD)
        return false;
    return !a->element || ir_same_type(a->element, b->element);
}

bool ir_is_number(const struct ir_type *type)
{
    return type->kind == IR_INTEGER || type->kind == IR_FLOAT;
}

bool ir_holds_pointer(const struct ir_type *type)
{
    if (type->kind == IR_ARRAY)
        return ir_holds_pointer(type->element);
    VEC_EACH (field, type->fields)
        if (ir_holds_pointer(field->type))
            return true;
    return type->kind == IR_POINTER;
}
