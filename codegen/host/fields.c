#include "codegen/host/fields.h"

#include <string.h>

enum { LINE_WIDTH = 80 }; /* Without indentation. */

void add_field(struct fields *fields, const char *name, const char *value)
{
    if (value && *value && strcmp(value, "0") != 0)
        VEC_PUSH(fields->arena, fields->list, arena_format(fields->arena, ".%s = %s", name, value));
}

void add_number(struct fields *fields, const char *name, long value)
{
    add_field(fields, name, arena_format(fields->arena, "%ld", value));
}

const char *with_flag(struct arena *arena, const char *flags, bool is_set, const char *name)
{
    return is_set ? arena_format(arena, "%s%s%s", flags, *flags ? " | " : "", name) : flags;
}

const char *braced(struct arena *arena, string_list items)
{
    return arena_format(arena, "{%s}", text_join(arena, items, ", "));
}

const char *array_literal(struct arena *arena, const char *type, string_list items)
{
    return items.count ? arena_format(arena, "(const %s[])%s", type, braced(arena, items)) : NULL;
}

void print_fields(struct text *out, const char *before, const struct fields *fields,
                  const char *after)
{
    int margin = (int)strlen(before) + 1, column = margin;
    text_print(out, "%s{%s", before, fields->list.count ? "" : "0");
    VEC_EACH (field, fields->list) {
        int width = (int)strlen(*field) + 2;
        if (field != fields->list.items && column + width > LINE_WIDTH) {
            text_print(out, ",\n%*s", margin, "");
            column = margin;
        } else if (field != fields->list.items) {
            text_print(out, ", ");
        }
        text_print(out, "%s", *field);
        column += width;
    }
    text_line(out, "}%s", after);
}
