/* Initialisers of locals and compound literals, as stores. The object is zeroed first unless the
 * items are sure to fill it. */
#include "kernel/lower/emit.h"
#include "kernel/lower/expr/expr.h"
#include "kernel/lower/objects/objects.h"
#include "parser/walk.h"

#include <string.h>

static bool is_item(struct lvalue object, const struct init_item *item)
{
    const struct type *a = object.type, *b = item->type;
    if (a->kind != b->kind || a->tag != b->tag || type_size(a) != type_size(b))
        return false;
    return a->kind != TYPE_ARRAY || a->base->kind == b->base->kind;
}

/* Finds the part of `object` that an item gives, `offset` bytes into it. */
static bool find_part(struct lowering *l, struct lvalue object, int64_t offset,
                      const struct init_item *item, struct lvalue *part)
{
    const struct type *type = object.type;
    if (offset == 0 && !item->bit_field && is_item(object, item)) {
        *part = object;
        return true;
    }
    if (type->kind == TYPE_COMPLEX)
        return find_part(l, part_of(l, object, offset != 0), 0, item, part);
    if (type->kind == TYPE_ARRAY && type_size(type->base) > 0) {
        int64_t size = type_size(type->base);
        return find_part(l, element_of(l, object, constant(l, &ir_i32, offset / size)),
                         offset % size, item, part);
    }
    for (int i = 0; type_is_record(type) && i < type->tag->members.count; i++) {
        const struct member *member = type->tag->members.items[i];
        int64_t within = offset - member->offset;
        if (member == item->bit_field && within == 0) {
            *part = member_of(l, object, member);
            return true;
        }
        if (!member->is_bit_field && within >= 0 && within < type_size(member->type) &&
            find_part(l, member_of(l, object, member), within, item, part))
            return true;
    }
    return false;
}

/* The bytes of a type without its padding. Where no items can be sure to fill it, one more. */
static int64_t bytes_to_fill(const struct type *type)
{
    if (type->kind == TYPE_ARRAY)
        return type->length * bytes_to_fill(type->base);
    if (type->kind != TYPE_STRUCT)
        return type_size(type);
    int64_t bytes = 0;
    VEC_EACH (member, type->tag->members)
        bytes += (*member)->is_bit_field ? 1 : bytes_to_fill((*member)->type);
    return bytes;
}

static bool fills(const struct initializer *initializer, const struct type *type)
{
    int64_t end = 0, bytes = 0;
    VEC_EACH (item, initializer->items) {
        if (item->bit_field || item->offset < end)
            return false;
        end = item->offset + type_size(item->type);
        bytes += bytes_to_fill(item->type);
    }
    return bytes == bytes_to_fill(type);
}

static void store_string(struct lowering *l, struct lvalue array, const struct expr *string)
{
    const struct ir_type *element = lower_type(l, array.type->base);
    for (int64_t i = 0; i < array.type->length; i++) {
        int64_t code = 0;
        if (i * element->size < string->string.size)
            memcpy(&code, string->string.bytes + i * element->size, (size_t)element->size);
        store(l, element_of(l, array, constant(l, &ir_i32, i)),
              cast(l, element, constant(l, &ir_i64, code)));
    }
}

void initialize(struct lowering *l, struct lvalue object, const struct initializer *initializer)
{
    if (object.form == LVALUE_ELEMENTS) /* A variable length allows only `= {}`. */
        zero_place(l, object.place->operands[0]);
    else if (!fills(initializer, object.type))
        zero_place(l, object.place);

    struct table firsts = {0}; /* From a repeated expression to the first part that it gave. */
    VEC_EACH (item, initializer->items) {
        struct lvalue part;
        const struct lvalue *first = item->is_repeat ? table_get(&firsts, item->value) : NULL;
        if (!find_part(l, object, item->offset, item, &part)) {
            obstacle(l, "an initialiser for part of a vector");
            continue;
        }
        if (item->type->kind == TYPE_ARRAY)
            store_string(l, part, item->value);
        else if (first && expr_has_side_effects(item->value))
            store(l, part, load(l, *first));
        else
            store_expr(l, part, item->value);
        if (!first)
            table_put(l->arena, &firsts, item->value, arena_copy(l->arena, &part, sizeof part));
    }
}

struct lvalue lower_compound_literal(struct lowering *l, const struct expr *expr)
{
    ir_block *block = emit_into(l, l->scope);
    value_ref place = emit_declaration(l, "literal", lower_type(l, expr->type));
    emit_into(l, block);
    table_put(l->arena, &l->addressed, place->var, place->var);
    struct lvalue object = plain_lvalue(expr->type, place);
    initialize(l, object, expr->literal.initializer);
    return object;
}
