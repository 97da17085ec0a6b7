#include "driver/words.h"

#include "support/text.h"

#include <ctype.h>
#include <fnmatch.h>
#include <string.h>

void push_words(struct arena *arena, string_list *list, const char *const *words)
{
    for (; *words; words++)
        VEC_PUSH(arena, *list, *words);
}

void push_list(struct arena *arena, string_list *list, string_list more)
{
    VEC_EACH (word, more)
        VEC_PUSH(arena, *list, *word);
}

bool has_word(string_list list, const char *word)
{
    VEC_EACH (each, list)
        if (strcmp(*each, word) == 0)
            return true;
    return false;
}

bool matches_any(const char *word, const char *const *patterns)
{
    while (*patterns && fnmatch(*patterns, word, 0) != 0)
        patterns++;
    return *patterns != NULL;
}

bool any_matches(string_list list, const char *pattern)
{
    VEC_EACH (each, list)
        if (MATCHES(*each, pattern))
            return true;
    return false;
}

static bool is_alphanumeric_or(const char *word, const char *others)
{
    for (const char *at = word; *at; at++)
        if (!isalnum((unsigned char)*at) && !strchr(others, *at))
            return false;
    return *word != '\0';
}

bool is_plain_word(const char *word)
{
    return word[0] != '-' && is_alphanumeric_or(word, "_-+./");
}

const char *shell_word(struct arena *arena, const char *word)
{
    if (is_alphanumeric_or(word, "_-+./,=:"))
        return word;
    struct text quoted = {.arena = arena};
    for (const char *at = word; *at; at++)
        if (*at == '\'')
            text_print(&quoted, "'\\''");
        else
            text_append(&quoted, at, 1);
    return arena_format(arena, "'%s'", text_string(&quoted));
}

const char *shell_line(struct arena *arena, string_list words)
{
    struct text line = {.arena = arena};
    VEC_EACH (word, words)
        text_print(&line, "%s%s", line.length ? " " : "", shell_word(arena, *word));
    return text_string(&line);
}
