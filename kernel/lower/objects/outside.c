/* Variables that outlive an iteration, as the values and arrays that the host passes. */
#include "kernel/lower/emit.h"
#include "kernel/lower/objects/objects.h"

#include <string.h>

/* A larger table is better read through the cache than from constant memory. */
enum { MAX_NAMED_TABLE_BYTES = 1024 };

value_ref import_value(struct lowering *l, const char *name, const struct ir_type *type,
                       const char *text)
{
    struct ir_value *value = NEW(l->arena, struct ir_value);
    *value =
        (struct ir_value){.var = ir_new_var(l->arena, IR_VALUE, name, type), .host_text = text};
    VEC_PUSH(l->arena, l->loop->values, value);
    return ir_use(l->arena, value->var);
}

struct ir_array *import_pointer(struct lowering *l, const char *name, const struct type *target,
                                const char *text)
{
    const struct ir_type *type = ir_pointer_to(l->arena, lower_target_type(l, target));
    struct ir_array *array = NEW(l->arena, struct ir_array);
    *array =
        (struct ir_array){.var = ir_new_var(l->arena, IR_BUFFER, name, type), .host_text = text};
    VEC_PUSH(l->arena, l->loop->arrays, array);
    return array;
}

static bool has_flexible_member(const struct type *type)
{
    return type->kind == TYPE_STRUCT && type->tag->members.count > 0 &&
           type_size(VEC_LAST(type->tag->members)->type) <= 0;
}

struct ir_array *import_object(struct lowering *l, const struct symbol *symbol)
{
    const struct type *type = symbol->type;
    bool is_array = type->kind == TYPE_ARRAY;
    if (!has_host_name(l, symbol)) {
        obstacle(l, "the %s variable '%s'", symbol->linkage == LINKAGE_NONE ? "static" : "extern",
                 symbol->name);
        return import_pointer(l, symbol->name, is_array ? type->base : type, "0");
    }
    const char *name = host_name(l, symbol);
    const char *address = is_array ? name : arena_format(l->arena, "&%s", name);
    struct ir_array *array = import_pointer(l, symbol->name, is_array ? type->base : type, address);
    array->is_variable = type_is_scalar(type);
    if (type_is_complete(type) && !has_flexible_member(type)) {
        array->extent_text = address;
        array->extent_bytes_text = arena_format(l->arena, "sizeof %s", name);
    }
    return array;
}

struct lvalue import_variable(struct lowering *l, const struct symbol *symbol)
{
    const struct type *type = symbol->type;
    const struct nest_variable *variable = nest_variable(l->nest, symbol);
    /* A private or a reduction comes here only for the value that it has before the loop. */
    bool is_value = !variable || (variable->role != ROLE_SHARED && variable->role != ROLE_ATOMIC);
    value_ref known = is_value ? known_constant(l, symbol) : NULL;
    if (known && is_worth_building_in(known, symbol))
        return plain_lvalue(type, known);

    /* The host may hold a pointer into a variable whose address is taken, and compare it. */
    struct lvalue object;
    bool suits_table = type_size(type) <= MAX_NAMED_TABLE_BYTES && !symbol_is_exposed(symbol) &&
                       !type_is_scalar(type);
    bool is_needed = !has_host_name(l, symbol);
    if ((suits_table || is_needed) && make_table(l, symbol, is_needed, &object))
        return object;

    is_value &= !is_needed;
    if (is_visible_at_launch(l, symbol))
        import_lengths(l, type, symbol->name, symbol->name);
    if (is_value && type->kind == TYPE_POINTER) {
        struct ir_array *array = import_pointer(l, symbol->name, type->base, host_name(l, symbol));
        array->is_exposed = symbol_is_exposed(symbol);
        return plain_lvalue(type, ir_use(l->arena, array->var));
    }
    if (is_value && type_is_scalar(type) && type->kind != TYPE_COMPLEX) {
        value_ref value = import_value(l, symbol->name, lower_type(l, type), host_name(l, symbol));
        VEC_LAST(l->loop->values)->is_exposed = symbol_is_exposed(symbol);
        VEC_LAST(l->loop->values)->known = known && known->kind == IR_INT ? known : NULL;
        return plain_lvalue(type, value);
    }
    value_ref pointer = ir_use(l->arena, import_object(l, symbol)->var);
    return (struct lvalue){.type = type,
                           .place = place_at(l, pointer, constant(l, &ir_i32, 0)),
                           .form = type->kind == TYPE_ARRAY ? LVALUE_ELEMENTS : LVALUE_PLAIN};
}

void import_maps(struct lowering *l)
{
    VEC_EACH (map, l->nest->maps) {
        const struct clause_item *item = &map->item;
        if (!item->symbol || !item->length)
            continue;
        const char *name = item->symbol->name;
        const char *lower = item->lower ? expr_text(l->unit, item->lower) : "0";
        VEC_EACH (each, l->loop->arrays) {
            struct ir_array *array = *each;
            if (strcmp(array->host_text, name) != 0 ||
                (array->extent_text && l->nest->directive->standard != STANDARD_MC))
                continue;
            array->is_mapped = true;
            array->extent_text = arena_format(l->arena, "%s + (%s)", name, lower);
            array->extent_bytes_text = arena_format(l->arena, "(%s) * sizeof %s[0]",
                                                    expr_text(l->unit, item->length), name);
        }
    }
}
