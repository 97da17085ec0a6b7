#include "rt/check/names.h"

#include <stdarg.h>
#include <stdio.h>

void mc_say(struct mc_words *words, const char *format, ...)
{
    if (!words)
        return;
    const size_t length = strlen(words->text);
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(words->text + length, sizeof words->text - length, format, arguments);
    va_end(arguments);
}

void mc_say_value(struct mc_words *words, enum mc_replay_type type, const void *bytes)
{
    const struct mc_datum datum = mc_decode(type, bytes);
    if (mc_is_real(type))
        mc_say(words, "%.*g", type == MC_F32 ? FLT_DECIMAL_DIG : DBL_DECIMAL_DIG, datum.real);
    else
        mc_say(words, type == MC_POINTER ? "%#lx" : type == MC_U64 ? "%lu" : "%ld", datum.integer);
}

static void say_pointer(const struct mc_survey *survey, const struct mc_origin *origin,
                        struct mc_words *name)
{
    if (origin->variable >= survey->replay->array_count) {
        mc_say(name, "%s", survey->replay->variables[origin->variable].name);
        return;
    }
    const struct mc_array *array = &survey->launch->arrays[origin->variable];
    if (!(array->flags & MC_ARRAY_LINKED)) {
        mc_say(name, "%s", array->name);
        return;
    }
    /* Rows may be cut from one block, so the parent is the nearest that starts before the slot. */
    const struct mc_origin *parent = &survey->origins.items[survey->first_origin[array->parent]];
    for (long o = survey->first_origin[array->parent]; o < survey->first_origin[array->parent + 1];
         o++) {
        const struct mc_origin *other = &survey->origins.items[o];
        if (mc_holds(other->reached, origin->slot) &&
            (!mc_holds(parent->reached, origin->slot) ||
             (other->base <= origin->slot && other->base > parent->base)))
            parent = other;
    }
    mc_find_leaf(survey, parent, origin->slot, sizeof(void *), name);
}

/* Says the subscript of the part of `size` bytes at `*offset`, and goes into it. */
static void say_subscript(struct mc_words *name, long *offset, long size)
{
    const long index = mc_divide_down(*offset, mc_max(size, 1));
    if (name)
        mc_say(name, "[%ld]", index);
    *offset -= index * size;
}

static const struct mc_replay_layout *member_at(const struct mc_replay *replay,
                                                const struct mc_replay_layout *record, long offset,
                                                long size)
{
    for (int m = 0; m < record->member_count; m++) {
        const struct mc_replay_layout *member = &replay->layouts[record->inner + m];
        if (offset >= member->offset && offset + size <= member->offset + member->size)
            return member;
    }
    return NULL;
}

struct mc_leaf mc_find_leaf(const struct mc_survey *survey, const struct mc_origin *origin,
                            long address, long size, struct mc_words *name)
{
    const struct mc_replay *replay = survey->replay;
    const struct mc_replay_variable *variable = &replay->variables[origin->variable];
    const struct mc_replay_layout *layout = &replay->layouts[variable->layout];
    long offset = address - origin->base;
    if (name)
        say_pointer(survey, origin, name);
    if (origin->variable < replay->array_count)
        for (const long *row = survey->launch->arrays[origin->variable].row_bytes; row && *row;
             row++)
            say_subscript(name, &offset, *row);
    if (!(variable->flags & MC_IS_SINGLE) || offset < 0 || offset >= layout->size)
        say_subscript(name, &offset, layout->size);
    while (layout->type > MC_POINTER) {
        const struct mc_replay_layout *part = layout->type == MC_ELEMENTS
                                                  ? &replay->layouts[layout->inner]
                                                  : member_at(replay, layout, offset, size);
        if (!part || part->size < size)
            return (struct mc_leaf){{address, address + size}, layout->type};
        if (layout->type == MC_ELEMENTS)
            say_subscript(name, &offset, part->size);
        else if (part->name && *part->name)
            mc_say(name, ".%s", part->name);
        offset -= part->offset;
        layout = part;
    }
    return (struct mc_leaf){{address - offset, address - offset + layout->size}, layout->type};
}
