/* A launch stands in the middle of the user's program, where `size`, `count` or even `int` may be
 * a macro. The user's own words in it are already expanded, so none of their macros is needed. */
#include "codegen/host/shield.h"

#include "support/text.h"

#include <string.h>

const char *shield_from_macros(struct arena *arena, const struct macros *macros, const char *text)
{
    static const char name_characters[] =
        "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_";
    struct table shielded = {0};
    struct text before = {.arena = arena}, after = {.arena = arena};
    for (const char *name = text; *name;) {
        int length = (int)strspn(name, name_characters);
        if (length > 0 && table_get_text(&macros->object_like, name, (size_t)length) &&
            !table_get_text(&shielded, name, (size_t)length)) {
            table_put_text(arena, &shielded, name, (size_t)length, name);
            text_line(&before, "#pragma push_macro(\"%.*s\")", length, name);
            text_line(&before, "#undef %.*s", length, name);
            text_line(&after, "#pragma pop_macro(\"%.*s\")", length, name);
        }
        name += length > 0 ? length : 1;
    }
    return arena_format(arena, "%s%s%s", text_string(&before), text, text_string(&after));
}
