/* <string.h> as plain loops, so that every access is a place.
 *
 * Whole elements move at a time where the pointers' types before any casts, and the size, allow.
 * Otherwise bytes do, which asks no alignment. */
#include "kernel/lower/effects.h"
#include "kernel/lower/emit.h"
#include "kernel/lower/expr/expr.h"
#include "kernel/lower/library/library.h"
#include "kernel/lower/objects/objects.h"

/* ---- Arguments */

/* The place that a pointer argument points to, with the type that it had before any casts. */
static value_ref lower_region(struct lowering *l, const struct expr *argument)
{
    while (argument->kind == EXPR_CAST && argument->cast.kind == CAST_CONVERT &&
           argument->cast.operand->type->kind == TYPE_POINTER)
        argument = argument->cast.operand;
    bool decays = argument->kind == EXPR_CAST && argument->cast.kind == CAST_ARRAY_DECAY;
    const struct expr *named = decays                           ? argument->cast.operand
                               : argument->kind == EXPR_ADDRESS ? argument->operand
                                                                : NULL;
    /* A misaligned member is reached by its bytes, with no pointer of its own type. */
    value_ref pointer = named && named->type->kind != TYPE_FUNCTION
                            ? address_of(l, lower_lvalue(l, named).place)
                            : lower_value(l, argument);
    if (!is_unaliased(l, pointer))
        pointer = define(l, "start", pointer);
    return place_at(l, pointer, constant(l, &ir_i32, 0));
}

static value_ref innermost(struct lowering *l, value_ref place)
{
    while (place->type->kind == IR_ARRAY)
        place = first_element(l, place);
    return place;
}

/* `bytes` over `size`, if it is plainly a multiple; else null. */
static value_ref whole_count(struct lowering *l, value_ref bytes, int64_t size)
{
    if (bytes->kind == IR_INT)
        return bytes->integer % size ? NULL : constant(l, &ir_i64, bytes->integer / size);
    if (bytes->kind == IR_CAST && bytes->operands[0]->type->kind == IR_INTEGER &&
        bytes->type->size == 8)
        return whole_count(l, bytes->operands[0], size);
    if (size == 1)
        return cast(l, &ir_i64, bytes);
    for (int i = 0; bytes->kind == IR_BINARY && bytes->op == IR_MUL && i < 2; i++) {
        value_ref part = whole_count(l, bytes->operands[i], size);
        if (part)
            return binary(l, IR_MUL, part, whole_count(l, bytes->operands[1 - i], 1));
    }
    return NULL;
}

static value_ref lower_size(struct lowering *l, const struct expr *argument)
{
    return cast(l, &ir_i64, lower_value(l, argument));
}

/* A value that the stores of the call cannot change. */
static value_ref keep_from_stores(struct lowering *l, const char *name, value_ref value)
{
    return is_unaliased(l, value) ? value : define(l, name, value);
}

/* The bytes of a type that belong to a field. */
static int64_t field_bytes(const struct ir_type *type)
{
    if (type->kind == IR_ARRAY)
        return type->length * field_bytes(type->element);
    int64_t bytes = type->kind == IR_RECORD ? 0 : type->size;
    VEC_EACH (field, type->fields) {
        int64_t more = field_bytes(field->type);
        bytes = !type->is_union ? bytes + more : more > bytes ? more : bytes;
    }
    return bytes;
}

/* A device's pointers are not the host's, so their bytes mean nothing there. */
static value_ref plain_bytes(struct lowering *l, value_ref place)
{
    if (ir_holds_pointer(place->type))
        obstacle(l, "a use of a pointer's bytes");
    return first_byte(l, place);
}

/* ---- The functions */

static void move_places(struct lowering *l, value_ref target, value_ref source, value_ref count)
{
    value_ref to = address_of(l, target), from = address_of(l, source);
    struct ir_stmt *branch =
        emit(l, (struct ir_stmt){.kind = IR_IF, .value = binary(l, IR_LE, to, from)});
    ir_block *outer = emit_into(l, &branch->body);
    copy_places(l, target, source, count);
    emit_into(l, &branch->otherwise);
    value_ref done = cast(l, &ir_i64, open_loop_over(l, count));
    value_ref at = binary(l, IR_SUB, binary_int(l, IR_SUB, count, 1), done);
    copy_place(l, nth_place(l, target, at), nth_place(l, source, at));
    emit_into(l, outer);
}

static value_ref lower_copy(struct lowering *l, const struct library_call *call, bool may_overlap)
{
    value_ref start = lower_region(l, call->arguments[0]);
    value_ref target = innermost(l, start);
    value_ref source = innermost(l, lower_region(l, call->arguments[1]));
    value_ref bytes = lower_size(l, call->arguments[2]);
    value_ref count = whole_count(l, bytes, target->type->size);
    if (ir_is_number(target->type) && ir_is_number(source->type) &&
        target->type->size == source->type->size && ir_is_int(bytes, target->type->size)) {
        emit_assign(l, nth_place(l, target, constant(l, &ir_i32, 0)),
                    reinterpret(l, target->type, nth_place(l, source, constant(l, &ir_i32, 0))));
        return start;
    }
    if (!count || !ir_same_type(target->type, source->type)) {
        target = plain_bytes(l, target);
        source = plain_bytes(l, source);
        count = bytes;
    }
    count = keep_from_stores(l, "count", count);
    if (may_overlap && may_share_object(l, target, source))
        move_places(l, target, source, count);
    else
        copy_places(l, target, source, count);
    return start;
}

static value_ref lower_fill(struct lowering *l, const struct library_call *call)
{
    value_ref start = lower_region(l, call->arguments[0]), target = innermost(l, start);
    value_ref byte = hold(l, "byte", cast(l, &ir_u8, lower_value(l, call->arguments[1])));
    value_ref bytes = lower_size(l, call->arguments[2]);
    value_ref count = whole_count(l, bytes, target->type->size);
    /* Zeroing a struct's fields would leave its padding, which memcmp can see. */
    if (count && ir_is_int(byte, 0) &&
        (field_bytes(target->type) == target->type->size || ir_holds_pointer(target->type))) {
        zero_places(l, target, keep_from_stores(l, "count", count));
        return start;
    }
    target = plain_bytes(l, target);
    ir_block *outer = l->block;
    value_ref at = open_loop_over(l, keep_from_stores(l, "count", bytes));
    emit_assign(l, nth_place(l, target, at), byte);
    emit_into(l, outer);
    return start;
}

/* A loop that counts `*at` up from 0. The caller gives it its condition. */
static struct ir_stmt *begin_scan(struct lowering *l, const char *name, value_ref *at)
{
    *at = emit_variable(l, name, constant(l, &ir_i64, 0));
    struct ir_stmt *scan = emit(l, (struct ir_stmt){.kind = IR_WHILE});
    ir_assign(l->arena, &scan->body, *at, binary_int(l, IR_ADD, *at, 1))->loc = l->loc;
    return scan;
}

static value_ref byte_value(struct lowering *l, value_ref first, value_ref at)
{
    return cast(l, &ir_i32, nth_place(l, first, at));
}

static value_ref lower_length(struct lowering *l, value_ref text)
{
    value_ref at;
    struct ir_stmt *scan = begin_scan(l, "length", &at);
    scan->value = truth(l, byte_value(l, text, at));
    return at;
}

/* memcmp, strcmp and strncmp, which give the difference of two bytes, as glibc does. */
static value_ref lower_compare(struct lowering *l, const struct library_call *call, bool is_text)
{
    value_ref a = plain_bytes(l, lower_region(l, call->arguments[0]));
    value_ref b = plain_bytes(l, lower_region(l, call->arguments[1]));
    value_ref size = call->count == 3 ? hold(l, "size", lower_value(l, call->arguments[2])) : NULL;
    value_ref at;
    struct ir_stmt *scan = begin_scan(l, "same", &at);
    value_ref x = byte_value(l, a, at), y = byte_value(l, b, at);
    value_ref inside =
        size ? binary(l, IR_LT, cast(l, size->type, at), size) : constant(l, &ir_bool, true);
    scan->value = binary(l, IR_AND, inside, binary(l, IR_EQ, x, y));
    if (is_text)
        scan->value = binary(l, IR_AND, scan->value, truth(l, x));
    return define(l, "order", choose(l, inside, binary(l, IR_SUB, x, y), constant(l, &ir_i32, 0)));
}

static value_ref lower_text_copy(struct lowering *l, const struct library_call *call)
{
    value_ref target = first_byte(l, lower_region(l, call->arguments[0]));
    value_ref source = first_byte(l, lower_region(l, call->arguments[1]));
    copy_places(l, target, source, binary_int(l, IR_ADD, lower_length(l, source), 1));
    return target;
}

bool lower_string_call(struct lowering *l, struct library_call *call)
{
    if (is_call_of(call, "memcpy", "ppi") || is_call_of(call, "memmove", "ppi"))
        call->result = address_of(l, lower_copy(l, call, is_call_of(call, "memmove", "ppi")));
    else if (is_call_of(call, "memset", "pii"))
        call->result = address_of(l, lower_fill(l, call));
    else if (is_call_of(call, "strcpy", "pp"))
        call->result = address_of(l, lower_text_copy(l, call));
    else if (is_call_of(call, "strlen", "p"))
        call->result = lower_length(l, first_byte(l, lower_region(l, call->arguments[0])));
    else if (is_call_of(call, "memcmp", "ppi"))
        call->result = lower_compare(l, call, false);
    else if (is_call_of(call, "strcmp", "pp") || is_call_of(call, "strncmp", "ppi"))
        call->result = lower_compare(l, call, true);
    return call->result != NULL;
}
