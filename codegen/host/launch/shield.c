/* A launch names libmc's fields in the middle of the user's program, where `size` or `count` may
 * well be a macro. The user's own words in it are already expanded, so such macros can be off. */
#include "codegen/host/launch/site.h"

#include <ctype.h>
#include <string.h>

static bool is_name_character(char c)
{
    return isalnum((unsigned char)c) || c == '_';
}

static bool names_field(const char *text, const char *name, size_t length)
{
    for (const char *dot = strchr(text, '.'); dot; dot = strchr(dot + 1, '.'))
        if (strncmp(dot + 1, name, length) == 0 && strncmp(dot + 1 + length, " =", 2) == 0)
            return true;
    return false;
}

const char *shield_from_macros(const struct unit *unit, const char *text)
{
    static const char directive[] = "\n#define ";
    struct text before = {.arena = unit->arena}, after = {.arena = unit->arena};
    for (const char *name = strstr(unit->tokens.preprocessed, directive); name;
         name = strstr(name, directive)) {
        name += strlen(directive);
        int length = 0;
        while (is_name_character(name[length]))
            length++;
        if (!islower((unsigned char)*name) || name[length] == '(' ||
            !names_field(text, name, (size_t)length))
            continue;
        text_line(&before, "#pragma push_macro(\"%.*s\")\n#undef %.*s", length, name, length, name);
        text_line(&after, "#pragma pop_macro(\"%.*s\")", length, name);
    }
    return arena_format(unit->arena, "%s%s%s", text_string(&before), text, text_string(&after));
}
