/* Arguments of the form @file, in which build systems pass long commands. As in cc, white space
 * parts the words, quotes and backslashes join them, and a file may name another. */
#include "driver/options/reader.h"

#include "support/text.h"

#include <ctype.h>

enum { DEEPEST_NESTING = 64 };

static const char *take_word(struct arena *arena, const char **rest)
{
    struct text word = {.arena = arena};
    const char *at = *rest;
    for (char quote = 0; *at && (quote || !isspace((unsigned char)*at)); at++) {
        if (*at == '\\' && at[1])
            text_append(&word, ++at, 1);
        else if (*at == quote)
            quote = 0;
        else if (!quote && (*at == '\'' || *at == '"'))
            quote = *at;
        else
            text_append(&word, at, 1);
    }
    *rest = at;
    return text_string(&word);
}

static bool expand(struct arena *arena, struct diag *diag, string_list *words, const char *word,
                   int depth)
{
    const struct source *file = word[0] == '@' ? source_read(arena, word + 1) : NULL;
    if (!file || !file->text) { /* It may be a value, as in `-Xlinker @rpath`. */
        VEC_PUSH(arena, *words, word);
        return true;
    }
    if (depth == DEEPEST_NESTING) {
        diag_error(diag, (struct loc){0}, "the arguments in '%s' lead back to it", file->name);
        return false;
    }
    for (const char *rest = file->text + source_start(file); *rest;)
        if (isspace((unsigned char)*rest))
            rest++;
        else if (!expand(arena, diag, words, take_word(arena, &rest), depth + 1))
            return false;
    return true;
}

string_list expand_response_files(struct arena *arena, struct diag *diag, int argc, char **argv)
{
    string_list words = {0};
    for (int at = 1; at < argc; at++)
        expand(arena, diag, &words, argv[at], 0);
    return words;
}
