#include "codegen/host/rewrite.h"

#include "codegen/host/rewrite/splice.h"

#include <string.h>

/* What becomes of one token. The texts are printed in this order, and each may be null. */
struct edit {
    const char *lead; /* Straight after the token before, so in front of any pragma. */
    const char *before, *replacement, *after;
    bool is_dropped;
    bool follows_dropped; /* The same replacement dropped the token before. */
};

struct rewrite {
    struct arena *arena;
    const struct tokens *tokens;
    struct macros macros;
    struct edit *edits;    /* One for each token. */
    bool moved_macro_name; /* Text was taken that must not be preprocessed again. */
};

struct rewrite *rewrite_new(const struct unit *unit)
{
    struct rewrite *rewrite = NEW(unit->arena, struct rewrite);
    rewrite->arena = unit->arena;
    rewrite->tokens = &unit->tokens;
    rewrite->macros = find_macros(unit->arena, &unit->tokens);
    rewrite->edits = NEW_ARRAY(unit->arena, struct edit, unit->tokens.count);
    return rewrite;
}

const struct macros *rewrite_macros(const struct rewrite *rewrite)
{
    return &rewrite->macros;
}

/* ---- Editing */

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

/* Such a pragma is for the C compiler, and must reach it. */
static bool is_openmp(const struct token *token)
{
    return token->kind == TOKEN_PRAGMA &&
           standard_of_pragma(token->text, STANDARD_OPENMP) == STANDARD_OPENMP;
}

static const char *edited_text(const struct rewrite *rewrite, struct token_range range,
                               bool breaks_lines)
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
    rewrite->moved_macro_name |= may_expand_again(&rewrite->macros, rewrite->tokens, range);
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
            is_openmp(&rewrite->tokens->items[at]))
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

/* ---- Printing
 *
 * A piece is a run of tokens that the printed source holds as one stretch of bytes: a token, a
 * pragma, or in the user's own text a macro invocation. */

static struct token_range piece_at(const struct tokens *tokens, int first, bool is_preprocessed)
{
    int last = first;
    if (!is_preprocessed && tokens->items[first].origin == ORIGIN_MACRO) {
        while (!tokens->items[last].ends_range)
            last++;
    } else if (tokens->items[first].kind == TOKEN_PRAGMA) {
        last = pragma_end(tokens->items, first);
    }
    return (struct token_range){first, last};
}

static bool has_inner_edit(const struct rewrite *rewrite, struct token_range piece)
{
    for (int at = piece.first; at <= piece.last; at++) {
        const struct edit *edit = &rewrite->edits[at];
        if (edit->is_dropped || (at > piece.first && (edit->before || edit->lead)) ||
            (at < piece.last && edit->after))
            return true;
    }
    return false;
}

static bool is_edited(const struct rewrite *rewrite, struct token_range piece)
{
    return has_inner_edit(rewrite, piece) || rewrite->edits[piece.first].before ||
           rewrite->edits[piece.last].after || rewrite->edits[piece.last + 1].lead;
}

/* Whether the invocation's tokens can stand in for it. */
static bool can_expand(const struct rewrite *rewrite, struct token_range piece)
{
    for (int at = piece.first; at <= piece.last; at++) {
        if ((at > piece.first && precedes_token(rewrite->tokens, at, "#pragma")) ||
            is_openmp(&rewrite->tokens->items[at]))
            return false;
        if (!rewrite->edits[at].is_dropped &&
            may_expand_again(&rewrite->macros, rewrite->tokens, (struct token_range){at, at}))
            return false;
    }
    return true;
}

static bool fits_own_text(const struct rewrite *rewrite)
{
    const struct tokens *tokens = rewrite->tokens;
    if (!tokens->main->text || tokens->is_patched || rewrite->moved_macro_name)
        return false;
    if (memchr(tokens->main->text, '\0', tokens->main->length)) /* It would end our text. */
        return false;
    for (int at = 0; at < tokens->count - 1;) {
        const struct token *token = &tokens->items[at];
        struct token_range piece = piece_at(tokens, at, false);
        if (is_edited(rewrite, piece) && (!token->in_main_file || token->origin == ORIGIN_UNKNOWN))
            return false;
        if (has_inner_edit(rewrite, piece) && !can_expand(rewrite, piece))
            return false;
        at = piece.last + 1;
    }
    return true;
}

/* A byte of the line whose indentation suits new text at this token. A pragma starts in the first
 * column, so the statement after it is the better guide. */
static int anchor_of(const struct rewrite *rewrite, const struct splice *splice, int at)
{
    const struct token *token = &rewrite->tokens->items[at];
    if (token->kind == TOKEN_PRAGMA)
        token = &rewrite->tokens->items[piece_at(rewrite->tokens, at, true).last + 1];
    if (splice->is_preprocessed)
        return token->offset;
    return token->in_main_file && token->origin != ORIGIN_UNKNOWN ? token->begin : splice->at;
}

static void print_piece(const struct rewrite *rewrite, struct splice *splice,
                        struct token_range piece)
{
    const struct token *token = &rewrite->tokens->items[piece.first];
    const struct edit *first = &rewrite->edits[piece.first], *last = &rewrite->edits[piece.last];
    int begin = splice->is_preprocessed ? token->offset : token->begin;
    int end = splice->is_preprocessed ? token->end_offset : token->end;
    bool follows_new_text =
        first->follows_dropped || (first->is_dropped && splice_is_between_new_lines(splice));
    if (follows_new_text && splice_is_blank(splice, begin))
        splice_skip(splice, begin);
    else
        splice_copy(splice, begin);

    if (splice->is_preprocessed)
        splice->place = token->loc;
    else /* The user's own #line marks rename and renumber. */
        splice->place = (struct loc){
            .file = token->loc.file,
            .line =
                splice->place.line + splice->place.file->line_shift - token->loc.file->line_shift,
        };

    int anchor = anchor_of(rewrite, splice, piece.first);
    bool is_pragma =
        token->kind == TOKEN_PRAGMA && rewrite->tokens->items[piece.last].kind == TOKEN_PRAGMA_END;
    if (has_inner_edit(rewrite, piece) || (is_pragma && !is_openmp(token))) {
        splice_insert(splice, edited_text(rewrite, piece, true), anchor);
        splice_skip(splice, end);
    } else {
        splice_insert(splice, first->before, anchor);
        splice_copy(splice, end);
        if (is_pragma)
            splice_insert(splice, "\n", anchor);
        splice_insert(splice, last->after, anchor);
    }
    splice_insert(splice, last[1].lead, anchor);
}

bool rewrite_print(const struct rewrite *rewrite, bool keeps_openmp, bool marks_lines,
                   struct text *out)
{
    const struct tokens *tokens = rewrite->tokens;
    bool drops_openmp = !keeps_openmp && rewrite->macros.has_openmp_pragma;
    bool is_preprocessed = drops_openmp || !fits_own_text(rewrite);
    struct splice splice = {
        .out = out,
        .source = is_preprocessed ? tokens->preprocessed : tokens->main->text,
        .at = is_preprocessed ? 0 : source_start(tokens->main),
        .place = {.file = tokens->main, .line = 1},
        .is_adrift = true,
        .is_preprocessed = is_preprocessed,
        .drops_openmp = drops_openmp,
        .marks_new_lines = marks_lines,
    };
    for (int at = 0; at < tokens->count - 1;) {
        struct token_range piece = piece_at(tokens, at, is_preprocessed);
        if (is_edited(rewrite, piece))
            print_piece(rewrite, &splice, piece);
        at = piece.last + 1;
    }
    splice_copy(&splice, is_preprocessed ? tokens->preprocessed_length : tokens->main->length);
    text_append(out, "\n", 1);
    return is_preprocessed;
}
