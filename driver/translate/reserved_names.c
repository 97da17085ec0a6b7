#include "driver/translate/reserved_names.h"

#include "driver/words.h"
#include "support/text.h"

#include <ctype.h>
#include <string.h>

struct mention {
    int offset;
    const char *name;
};

struct name_uses {
    VEC(struct mention) mentions;
    string_list used; /* Names that occur outside the definitions of macros. */
    string_list
        called; /* Names that a parenthesis follows anywhere: functions, and macros like them. */
};

static bool is_in_name(char byte)
{
    return isalnum((unsigned char)byte) || byte == '_' || byte == '$' || byte & 0x80;
}

static const char *past_token(const char *at)
{
    const char first = *at++;
    if (first == '"' || first == '\'') {
        while (*at && *at != '\n' && *at != first)
            at += at[0] == '\\' && at[1] ? 2 : 1;
        return at + (*at == first);
    }
    while (is_in_name(first) && is_in_name(*at))
        at++;
    return at;
}

static struct name_uses find_mentions(struct arena *arena, const char *text)
{
    struct name_uses uses = {0};
    for (const char *at = text, *line = text, *end; *at; at = end) {
        end = past_token(at);
        line = *at == '\n' ? end : line;
        if (!starts_with(at, "mc_") && !starts_with(at, "MC_"))
            continue;
        const char *name = arena_strndup(arena, at, end - at);
        VEC_PUSH(arena, uses.mentions, (struct mention){(int)(at - text), name});
        bool is_in_macro = starts_with(line, "#define ") || starts_with(line, "#undef ");
        if (!is_in_macro && !has_word(uses.used, name))
            VEC_PUSH(arena, uses.used, name);
        if (end[strspn(end, is_in_macro ? "" : " \t\n")] == '(' && !has_word(uses.called, name))
            VEC_PUSH(arena, uses.called, name);
    }
    return uses;
}

struct renaming rename_reserved_names(struct arena *arena, const struct source *preprocessed)
{
    enum { CASE_BIT = 'a' ^ 'A' };
    const struct name_uses uses = find_mentions(arena, preprocessed->text);
    struct text prologue = {.arena = arena};
    VEC_EACH (name, uses.used)
        if (!has_word(uses.called, *name))
            text_line(&prologue, "#pragma redefine_extname %c%c%s %s", (*name)[0],
                      (*name)[1] ^ CASE_BIT, *name + 2, *name);
    if (prologue.length == 0)
        return (struct renaming){preprocessed, ""};

    char *text = arena_copy(arena, preprocessed->text, preprocessed->length + 1);
    VEC_EACH (mention, uses.mentions)
        if (has_word(uses.used, mention->name) && !has_word(uses.called, mention->name))
            text[mention->offset + 1] ^= CASE_BIT;
    struct source *renamed = arena_copy(arena, preprocessed, sizeof *preprocessed);
    renamed->text = text;
    return (struct renaming){renamed, text_string(&prologue)};
}
