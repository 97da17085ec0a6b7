/* C's types as the IR's.
 *
 * An array of variable length is flattened to its elements of a fixed size. Bit-fields, and members
 * that are misaligned or of a type that no device has, become arrays of bytes, so that every field
 * of an IR record is aligned and copying the fields copies the struct. */
#include "kernel/lower/effects.h"
#include "kernel/lower/emit.h"
#include "kernel/lower/expr/expr.h"
#include "kernel/lower/objects/objects.h"

#include <assert.h>

/* Null for a type that no device has. */
static const struct ir_type *device_type(struct lowering *l, const struct type *type);

static const struct type *fixed_element(const struct type *type)
{
    while (type->kind == TYPE_ARRAY && (type->length <= 0 || type_has_variable_size(type)))
        type = type->base;
    return type;
}

/* What has no contents to speak of is pointed to as bytes. */
static bool is_featureless(const struct type *type)
{
    return type->kind == TYPE_VOID || type->kind == TYPE_FUNCTION || !type_is_complete(type);
}

static const struct ir_type *complex_type(struct lowering *l, const struct ir_type *part)
{
    const struct ir_type **known = &l->shared->complex_types[part->size == 8];
    if (!*known) {
        struct ir_type *type = NEW(l->arena, struct ir_type);
        *type = (struct ir_type){.kind = IR_RECORD,
                                 .size = 2 * part->size,
                                 .align = part->align,
                                 .name = part->size == 8 ? "double_complex" : "float_complex"};
        VEC_PUSH(l->arena, type->fields, (struct ir_field){"re", part, 0});
        VEC_PUSH(l->arena, type->fields, (struct ir_field){"im", part, part->size});
        *known = type;
    }
    return *known;
}

/* Where a member lies in its IR record. */
struct slot {
    int field;
    bool is_bytes;
};

static int64_t end_of_bits(const struct member *member)
{
    return member->offset + (member->bit_offset + member->bit_width + 7) / 8;
}

static void add_slot(struct lowering *l, const struct ir_type *record, const struct member *member,
                     bool is_bytes)
{
    struct slot slot = {record->fields.count - 1, is_bytes};
    table_put(l->arena, &l->shared->fields, member, arena_copy(l->arena, &slot, sizeof slot));
}

/* Neighbouring bit-fields share one field, which holds no byte of any other member. */
static void add_bit_field(struct lowering *l, struct ir_type *record, const struct member *member,
                          bool joins_last)
{
    record->has_bit_fields = true;
    if (!joins_last) {
        int64_t start = record->is_union ? 0 : member->offset + member->bit_offset / 8;
        const char *name = arena_format(l->arena, "%s_bits", member->name);
        VEC_PUSH(l->arena, record->fields, (struct ir_field){name, NULL, start});
    }
    struct ir_field *field = &VEC_LAST(record->fields);
    field->type = ir_array_of(l->arena, &ir_u8, end_of_bits(member) - field->offset);
    add_slot(l, record, member, true);
}

static void add_member(struct lowering *l, struct ir_type *record, const struct member *member)
{
    const struct ir_type *type = device_type(l, member->type);
    bool is_bytes = !type || type->align > record->align || member->offset % type->align != 0;
    if (is_bytes)
        type = ir_array_of(l->arena, &ir_u8, type_size(member->type));
    const char *name =
        member->name ? member->name : arena_format(l->arena, "unnamed%d", record->fields.count);
    VEC_PUSH(l->arena, record->fields, (struct ir_field){name, type, member->offset});
    add_slot(l, record, member, is_bytes);
}

static const struct ir_type *record_type(struct lowering *l, const struct type *type)
{
    const struct tag *tag = type->tag;
    struct ir_type *record = table_get(&l->shared->records, tag);
    if (record || tag->size <= 0)
        return record;
    record = NEW(l->arena, struct ir_type);
    const char *name = type->alias ? type->alias->name : "unnamed";
    *record = (struct ir_type){.kind = IR_RECORD,
                               .size = tag->size,
                               .align = tag->align,
                               .name = tag->name ? tag->name : name,
                               .is_union = type->kind == TYPE_UNION};
    table_put(l->arena, &l->shared->records, tag, record);
    bool after_bits = false;
    VEC_EACH (each, tag->members) {
        const struct member *member = *each;
        if (member->is_bit_field && member->name)
            add_bit_field(l, record, member, after_bits && !record->is_union);
        else if (!member->is_bit_field && type_size(member->type) > 0)
            add_member(l, record, member);
        after_bits = member->is_bit_field && (member->name || (after_bits && member->bit_width));
    }
    return record;
}

static const struct ir_type *device_type(struct lowering *l, const struct type *type)
{
    const struct ir_type *inner;
    switch (type->kind) {
    case TYPE_VOID:
        return &ir_void;
    case TYPE_FLOAT:
        return &ir_f32;
    case TYPE_DOUBLE:
        return &ir_f64;
    case TYPE_COMPLEX:
        inner = device_type(l, type->base);
        return inner && inner->kind == IR_FLOAT ? complex_type(l, inner) : NULL;
    case TYPE_POINTER:
        type = fixed_element(type->base);
        inner = is_featureless(type) ? &ir_u8 : device_type(l, type);
        return inner ? ir_pointer_to(l->arena, inner) : NULL;
    case TYPE_ARRAY:
        inner = type_size(type) > 0 ? device_type(l, type->base) : NULL;
        return inner ? ir_array_of(l->arena, inner, type->length) : NULL;
    case TYPE_STRUCT:
    case TYPE_UNION:
        return record_type(l, type);
    default:
        if (type_is_integer(type) && type_size(type) <= 8)
            return ir_integer_type(type_size(type), type_is_signed(type));
        return NULL;
    }
}

const struct ir_type *lower_type(struct lowering *l, const struct type *type)
{
    const struct ir_type *lowered = device_type(l, type);
    if (lowered)
        return lowered;
    if (type->kind == TYPE_POINTER)
        return ir_pointer_to(l->arena, lower_target_type(l, type->base));
    if (type->kind == TYPE_ARRAY)
        return ir_array_of(l->arena, lower_type(l, type->base),
                           type->length > 0 ? type->length : 1);
    obstacle(l, "the type '%s'", type_spelling(l->arena, type_unqualified(l->arena, type), ""));
    int64_t size = type_size(type);
    struct ir_type opaque = {.kind = IR_OPAQUE, .size = size > 0 ? size : 1, .align = 1};
    return arena_copy(l->arena, &opaque, sizeof opaque);
}

const struct ir_type *lower_target_type(struct lowering *l, const struct type *target)
{
    target = fixed_element(target);
    return is_featureless(target) ? &ir_u8 : lower_type(l, target);
}

struct lvalue member_of(struct lowering *l, struct lvalue record, const struct member *member)
{
    const struct ir_type *type = lower_type(l, record.type);
    const struct slot *slot = table_get(&l->shared->fields, member);
    struct lvalue part = {.type = member->type, .form = LVALUE_BYTES};
    int64_t offset = member->offset;
    if (member->is_bit_field) {
        offset += member->bit_offset / 8;
        part.bit_offset = member->bit_offset % 8;
        part.bit_width = member->bit_width;
    }
    if (record.form == LVALUE_BYTES || !slot) {
        part.place = place_after(l, first_byte(l, record.place), offset);
        if (record.form == LVALUE_BYTES || member->is_packed || member->type->kind != TYPE_ARRAY)
            return part;
        /* A flexible array member. */
        const struct ir_type *element = lower_target_type(l, member->type);
        value_ref start = cast(l, ir_pointer_to(l->arena, element), address_of(l, part.place));
        return object_at(l, member->type, start, NULL);
    }
    assert(type->fields.items);
    const struct ir_field *field = &type->fields.items[slot->field];
    part.place = ir_member(l->arena, record.place, field);
    if (!slot->is_bytes)
        return plain_lvalue(member->type, part.place);
    part.place = ir_index(l->arena, part.place, constant(l, &ir_i32, offset - field->offset));
    return part;
}

/* ---- Variable lengths */

static value_ref length_of(struct lowering *l, const struct type *array)
{
    if (!array->length_expr)
        return constant(l, &ir_i64, array->length);
    value_ref length = table_get(&l->lengths, array->length_expr);
    if (length)
        return length;
    obstacle(l, "an array whose variable length has no name where the loop stands");
    return unknown(l, &ir_i64, NULL, NULL);
}

value_ref flat_count(struct lowering *l, const struct type *type)
{
    value_ref count = constant(l, &ir_i64, 1);
    for (const struct type *end = fixed_element(type); type != end; type = type->base)
        count = binary(l, IR_MUL, count, length_of(l, type));
    return count;
}

void evaluate_lengths(struct lowering *l, const struct type *type, struct token_range tokens)
{
    for (; type && type_is_variably_modified(type); type = type->base) {
        const struct expr *length = type->kind == TYPE_ARRAY ? type->length_expr : NULL;
        if (length && length->tokens.first >= tokens.first && length->tokens.last <= tokens.last) {
            value_ref value = lower_value(l, expr_without_implicit_casts(length));
            table_put(l->arena, &l->lengths, length, cast(l, &ir_i64, freeze(l, "length", value)));
        } else if (type->alias && type->alias->owner == l->nest->function &&
                   type->alias->token < l->nest->directive->tokens.first) {
            const char *name = type->alias->name;
            import_lengths(l, type, name, arena_format(l->arena, "(*(%s *)0)", name));
        }
    }
}

/* A length such as `n` in `const int n = 8; double a[n];`, or null. */
static value_ref constant_length(struct lowering *l, const struct expr *length)
{
    length = expr_without_implicit_casts(length);
    value_ref known = length->kind == EXPR_NAME ? known_constant(l, length->symbol) : NULL;
    return known ? cast(l, &ir_i64, known) : NULL;
}

/* The host takes a length from sizeof: the variables that gave it may have changed since. */
void import_lengths(struct lowering *l, const struct type *type, const char *name, const char *text)
{
    for (int depth = 0; type && type_is_variably_modified(type); type = type->base, depth++) {
        const char *element = arena_format(l->arena, "%s[0]", text);
        const struct expr *length = type->kind == TYPE_ARRAY ? type->length_expr : NULL;
        if (length && !table_get(&l->lengths, length)) {
            const char *ratio = arena_format(l->arena, "sizeof %s / sizeof %s", text, element);
            if (type_has_variable_size(type->base))
                ratio = arena_format(l->arena, "sizeof %s ? %s : 0", element, ratio);
            value_ref value = constant_length(l, length);
            if (!value)
                value = import_value(l, arena_format(l->arena, "%s_length%d", name, depth), &ir_i64,
                                     arena_format(l->arena, "(long)(%s)", ratio));
            table_put(l->arena, &l->lengths, length, value);
        }
        text = element;
    }
}
