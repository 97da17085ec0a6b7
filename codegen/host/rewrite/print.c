/* Prints an edited unit, as the user's own text if the edits fit that, or else preprocessed.
 *
 * A piece is a run of tokens that the printed source holds as one stretch of bytes: a token, a
 * pragma, or in the user's own text a macro invocation. */
#include "codegen/host/rewrite/edits.h"
#include "codegen/host/rewrite/splice.h"

#include <string.h>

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
            is_openmp_pragma(&rewrite->tokens->items[at]))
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
    if (!tokens->main->text || tokens->is_patched || rewrite->repeats_macro_name)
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
    if (has_inner_edit(rewrite, piece) || (is_pragma && !is_openmp_pragma(token))) {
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
        .needs_mark = true,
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
