#include "codegen/patch.h"

#include "support/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

struct patch_edit {
    const char *before, *replacement, *after;
};

struct patch patch_new(const struct unit *unit)
{
    return (struct patch){.unit = unit,
                          .edits = NEW_ARRAY(unit->arena, struct patch_edit, unit->tokens.count)};
}

/* A line marker that gives the next line the place of the one that holds this token. */
static const char *marker_for(const struct unit *unit, int token)
{
    const char *text = unit->tokens.preprocessed, *line = text + unit->tokens.items[token].offset;
    long lines = -1;
    for (;; lines++, line--) {
        const char *newline = memrchr(text, '\n', (size_t)(line - text));
        line = newline ? newline + 1 : text;
        if (!newline || (line[0] == '#' && line[1] == ' ' && isdigit((unsigned char)line[2])))
            break;
    }
    char *name;
    long number = strtol(line + 1, &name, 10);
    const char *name_end = memrchr(name, '"', strcspn(name, "\n"));
    return arena_format(unit->arena, "\n# %ld%.*s\n", number + lines,
                        name_end ? (int)(name_end + 1 - name) : 0, name);
}

void patch_replace(struct patch *patch, struct token_range range, const char *text)
{
    for (int at = range.first; at <= range.last; at++)
        patch->edits[at].replacement = at == range.first ? text : "";
    patch->has_edits = true;
}

void patch_pragma(struct patch *patch, const struct directive *directive, const char *text)
{
    const char *marker = marker_for(patch->unit, directive->tokens.first);
    struct text out = {.arena = patch->unit->arena};
    while (*text) {
        int length = (int)strcspn(text, "\n");
        text_print(&out, "%s%.*s", marker, length, text);
        text += length + (text[length] == '\n');
    }
    patch_replace(patch, directive->tokens, text_string(&out));
}

void patch_wrap(struct patch *patch, struct token_range range, const char *before,
                const char *after)
{
    struct arena *arena = patch->unit->arena;
    struct patch_edit *first = &patch->edits[range.first], *last = &patch->edits[range.last];
    first->before = arena_format(arena, "%s%s", first->before ? first->before : "", before);
    last->after = arena_format(arena, "%s%s", after, last->after ? last->after : "");
    patch->has_edits = true;
}

const char *patch_original(const struct patch *patch, struct token_range range)
{
    const struct unit *unit = patch->unit;
    int begin = unit->tokens.items[range.first].offset;
    return arena_format(unit->arena, "%s%.*s%s", marker_for(unit, range.first),
                        unit->tokens.items[range.last].end_offset - begin,
                        unit->tokens.preprocessed + begin, marker_for(unit, range.last));
}

/* All the tokens of a pragma have its whole line, which must stay a line of its own. */
static int print_token(const struct patch *patch, struct text *out, int first, int *copied)
{
    const struct tokens *tokens = &patch->unit->tokens;
    const struct token *token = &tokens->items[first];
    const int last = token->kind == TOKEN_PRAGMA ? pragma_end(tokens->items, first) : first;
    const char *before = patch->edits[first].before, *after = patch->edits[last].after;
    const char *replacement = patch->edits[first].replacement;
    if (!before && !replacement && !after)
        return last;

    const char *line_break = last > first ? marker_for(patch->unit, first) : "";
    text_append(out, tokens->preprocessed + *copied, (size_t)(token->offset - *copied));
    if (before)
        text_print(out, "%s%s", before, line_break);
    if (replacement)
        text_print(out, "%s", replacement);
    else
        text_append(out, tokens->preprocessed + token->offset,
                    (size_t)(token->end_offset - token->offset));
    if (after)
        text_print(out, "%s%s", line_break, after);
    *copied = token->end_offset;
    return last;
}

const char *patch_print(const struct patch *patch, const char *declarations)
{
    const struct tokens *tokens = &patch->unit->tokens;
    struct text out = {.arena = patch->unit->arena};
    /* The first line names the file. */
    int copied = (int)strcspn(tokens->preprocessed, "\n");
    text_print(&out, "%.*s\n# 1 \"<openmp>\" 1 3\n%s%.*s 2", copied, tokens->preprocessed,
               declarations, copied, tokens->preprocessed);
    for (int at = 0; at < tokens->count - 1; at++)
        at = print_token(patch, &out, at, &copied);
    text_append(&out, tokens->preprocessed + copied,
                (size_t)(tokens->preprocessed_length - copied));
    return text_string(&out);
}
