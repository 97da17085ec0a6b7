/* What libmc needs in order to name an element as the user would, and to know its type. */
#include "codegen/host/fields.h"
#include "codegen/host/replay/recorder.h"
#include "support/text.h"

#include <inttypes.h>

struct layouts {
    struct arena *arena;
    string_list *lines;
    VEC(const struct ir_type *) types; /* Beside the lines; null for a member. */
};

static int reserve_layouts(struct layouts *layouts, int count)
{
    for (int at = 0; at < count; at++) {
        VEC_PUSH(layouts->arena, *layouts->lines, NULL);
        VEC_PUSH(layouts->arena, layouts->types, NULL);
    }
    return layouts->types.count - count;
}

static int layout_of(struct layouts *layouts, const struct ir_type *type);

static void fill_layout(struct layouts *layouts, int number, const struct ir_type *type,
                        const struct ir_field *field)
{
    struct arena *arena = layouts->arena;
    const int members = type->fields.count;
    const int inner = type->kind == IR_ARRAY ? layout_of(layouts, type->element)
                      : members              ? reserve_layouts(layouts, members)
                                             : 0;
    for (int at = 0; at < members; at++)
        fill_layout(layouts, inner + at, type->fields.items[at].type, &type->fields.items[at]);
    layouts->lines->items[number] = arena_format(
        arena, "{%s, %" PRId64 ", %d, %d, %s, %" PRId64 "}", replay_type_name(type), type->size,
        inner, members, field && field->name ? quoted(arena, field->name) : "0",
        field ? field->offset : 0);
}

static int layout_of(struct layouts *layouts, const struct ir_type *type)
{
    for (int at = 0; at < layouts->types.count; at++)
        if (layouts->types.items[at] && ir_same_type(layouts->types.items[at], type))
            return at;
    const int number = reserve_layouts(layouts, 1);
    layouts->types.items[number] = type;
    fill_layout(layouts, number, type, NULL);
    return number;
}

static int64_t smallest_part(const struct ir_type *type, int64_t most)
{
    if (type->kind == IR_ARRAY)
        return smallest_part(type->element, most);
    if (type->kind == IR_OPAQUE)
        return 1;
    VEC_EACH (field, type->fields)
        most = smallest_part(field->type, most);
    while (type->size % most)
        most /= 2;
    return most;
}

static const char *describe_array(const struct recorder *recorder, struct layouts *layouts,
                                  const struct ir_array *array)
{
    struct arena *arena = recorder->arena;
    const struct accesses *accesses = recorder->compiled->accesses;
    const struct ir_type *element = array->var->type->element;
    int64_t grain = smallest_part(element, ir_i64.size);
    bool is_indirect = false;
    VEC_EACH (access, accesses->list) {
        if (access->array != array)
            continue;
        grain = smallest_part(access->place->type, grain);
        is_indirect |= access->writes && depends_on_data(accesses, access);
    }
    const bool is_single = array->host_text && array->host_text[0] == '&';
    const char *flags = with_flag(arena, "", is_single, "MC_IS_SINGLE");
    flags = with_flag(arena, flags, is_indirect, "MC_IS_INDIRECT");
    return arena_format(arena, "{%d, %d, %s, 0, 0, 0}", layout_of(layouts, element), (int)grain,
                        *flags ? flags : "0");
}

static const char *describe_own(struct layouts *layouts, const struct ir_var *var)
{
    struct arena *arena = layouts->arena;
    const struct ir_type *type = var->type;
    const bool is_array = type->kind == IR_ARRAY;
    const char *flags = !is_array                  ? "MC_IS_SINGLE"
                        : var->has_variable_length ? "MC_MAY_BE_LONGER"
                                                   : "0";
    return arena_format(
        arena, "{%d, %d, %s, %s, %" PRId64 ", %s}",
        layout_of(layouts, is_array ? type->element : type), (int)smallest_part(type, ir_f32.size),
        flags, quoted(arena, var->name), type->size,
        var->bytes ? c_string_literal(arena, (const char *)var->bytes, (size_t)type->size) : "0");
}

void describe_variables(const struct recorder *recorder, string_list *variables,
                        string_list *layouts)
{
    struct layouts known = {.arena = recorder->arena, .lines = layouts};
    VEC_EACH (array, recorder->compiled->loop->arrays)
        VEC_PUSH(recorder->arena, *variables, describe_array(recorder, &known, *array));
    VEC_EACH (var, recorder->own)
        VEC_PUSH(recorder->arena, *variables, describe_own(&known, *var));
}
