#include "codegen/host/rewrite.h"

#include "codegen/host/rewrite/edits.h"

#include <string.h>

/* New text may name any of the user's variables and members, anywhere. After `#define nx grid.nx`,
 * the user's own text would expand such a name a second time. */
static bool has_macro_as_name(const struct macros *macros, const struct tokens *tokens)
{
    for (int at = 0; at < tokens->count; at++) {
        const struct token *token = &tokens->items[at];
        if (token->kind == TOKEN_PRAGMA)
            at = pragma_end(tokens->items, at);
        else if (token->kind == TOKEN_NAME && !token->in_system_header &&
                 table_get_text(&macros->object_like, token->text, strlen(token->text)))
            return true;
    }
    return false;
}

struct rewrite *rewrite_new(const struct unit *unit)
{
    struct rewrite *rewrite = NEW(unit->arena, struct rewrite);
    rewrite->arena = unit->arena;
    rewrite->tokens = &unit->tokens;
    rewrite->macros = find_macros(unit->arena, &unit->tokens);
    rewrite->edits = NEW_ARRAY(unit->arena, struct edit, unit->tokens.count);
    rewrite->repeats_macro_name = has_macro_as_name(&rewrite->macros, &unit->tokens);
    return rewrite;
}

const struct macros *rewrite_macros(const struct rewrite *rewrite)
{
    return &rewrite->macros;
}

static const char *joined(const struct rewrite *rewrite, const char *first, const char *second)
{
    return arena_format(rewrite->arena, "%s%s", first ? first : "", second ? second : "");
}

void rewrite_before(struct rewrite *rewrite, int token, const char *text)
{
    struct edit *edit = &rewrite->edits[token];
    edit->before = joined(rewrite, text, edit->before);
}

void rewrite_after(struct rewrite *rewrite, int token, const char *text)
{
    struct edit *edit = &rewrite->edits[token];
    edit->after = joined(rewrite, edit->after, text);
}

void rewrite_wrap(struct rewrite *rewrite, struct token_range range, const char *before,
                  const char *after)
{
    rewrite_before(rewrite, range.first, before);
    rewrite_after(rewrite, range.last, after);
}

void rewrite_before_statement(struct rewrite *rewrite, int token, const char *text)
{
    /* A barrier is a statement by itself. */
    if (precedes_token(rewrite->tokens, token, "#pragma") &&
        !precedes_token(rewrite->tokens, token, "#pragma omp barrier")) {
        struct edit *edit = &rewrite->edits[token];
        edit->lead = joined(rewrite, joined(rewrite, "\n", text), edit->lead);
    } else {
        rewrite_before(rewrite, token, text);
    }
}

void rewrite_replace(struct rewrite *rewrite, struct token_range range, const char *text)
{
    if (range.last < range.first) {
        rewrite_before(rewrite, range.first, text);
        return;
    }
    struct edit *first = &rewrite->edits[range.first], *last = &rewrite->edits[range.last];
    const char *after = last->after;
    for (struct edit *edit = first + 1; edit <= last; edit++)
        *edit = (struct edit){.is_dropped = true, .follows_dropped = true};
    first->replacement = joined(rewrite, text, NULL);
    first->is_dropped = true;
    first->after = NULL;
    last->after = after;
}

static void append(struct text *out, const char *text)
{
    if (!text || !*text)
        return;
    if (text[strspn(text, " ")] == '#')
        text_append(out, "\n", 1);
    text_append(out, text, strlen(text));
    const char *newline = strrchr(text, '\n');
    const char *last_line = newline ? newline + 1 : text;
    if (last_line[strspn(last_line, " ")] == '#')
        text_append(out, "\n", 1);
}

/* Tokens that met by expansion, as in `-NEGATIVE`, must not run together. */
static bool needs_space(const struct token *token)
{
    const struct token *previous = token - 1;
    return token->space_before || previous->end_offset != token->offset;
}

static bool is_punctuator(const struct token *token, const char *one_of)
{
    return token->kind == TOKEN_PUNCTUATOR && strchr(one_of, token->text[0]);
}

bool is_openmp_pragma(const struct token *token)
{
    return token->kind == TOKEN_PRAGMA &&
           standard_of_pragma(token->text, STANDARD_OPENMP) == STANDARD_OPENMP;
}

const char *edited_text(const struct rewrite *rewrite, struct token_range range, bool breaks_lines)
{
    struct text out = {.arena = rewrite->arena};
    bool in_pragma = false;
    int parentheses = 0;
    for (int at = range.first; at <= range.last; at++) {
        const struct token *token = &rewrite->tokens->items[at];
        const struct edit *edit = &rewrite->edits[at];
        in_pragma |= token->kind == TOKEN_PRAGMA;
        bool is_printed = !edit->is_dropped && !in_pragma;
        if (at > range.first) {
            append(&out, edit->lead);
            if (breaks_lines && parentheses == 0 && !edit->follows_dropped &&
                is_punctuator(token - 1, ";{}"))
                append(&out, "\n");
            else if (edit->replacement || ((is_printed || edit->before) && needs_space(token)) ||
                     (edit->before && token[-1].kind == TOKEN_NAME))
                append(&out, " ");
        }
        append(&out, edit->before);
        append(&out, is_printed ? token->text : edit->replacement);
        append(&out, edit->after);
        in_pragma &= token->kind != TOKEN_PRAGMA_END;
        parentheses += is_punctuator(token, "(") - is_punctuator(token, ")");
    }
    return text_string(&out);
}

const char *rewrite_text(const struct rewrite *rewrite, struct token_range range)
{
    return edited_text(rewrite, range, false);
}

const char *rewrite_take(struct rewrite *rewrite, struct token_range range, const char *stand_in)
{
    const char *text = rewrite_text(rewrite, range);
    rewrite->repeats_macro_name |= may_expand_again(&rewrite->macros, rewrite->tokens, range);
    rewrite_replace(rewrite, range, stand_in);
    rewrite->edits[range.first].before = NULL;
    rewrite->edits[range.last].after = NULL;
    return text;
}

struct rewrite *rewrite_snapshot(const struct rewrite *rewrite)
{
    struct rewrite *snapshot = arena_copy(rewrite->arena, rewrite, sizeof *rewrite);
    snapshot->edits = arena_copy(rewrite->arena, rewrite->edits,
                                 (size_t)rewrite->tokens->count * sizeof *rewrite->edits);
    return snapshot;
}

bool rewrite_can_copy(const struct rewrite *rewrite, struct token_range range)
{
    enum { LONGEST_COPY = 600 }; /* In longer code, guards are lost among the rest. */
    if (range.last - range.first > LONGEST_COPY)
        return false;
    for (int at = range.first; at <= range.last; at++)
        if (precedes_token(rewrite->tokens, at, "#pragma") ||
            is_openmp_pragma(&rewrite->tokens->items[at]))
            return false;
    return !may_expand_again(&rewrite->macros, rewrite->tokens, range);
}

const char *rewrite_copy(struct rewrite *rewrite, struct token_range range,
                         void (*edit)(struct rewrite *rewrite, void *context), void *context)
{
    struct edit *edits = &rewrite->edits[range.first];
    size_t size = (size_t)(range.last - range.first + 1) * sizeof *edits;
    const struct edit *saved = arena_copy(rewrite->arena, edits, size);
    edit(rewrite, context);
    const char *text = edited_text(rewrite, range, true);
    memcpy(edits, saved, size);
    return text;
}
