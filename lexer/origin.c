#include "lexer/origin.h"

#include "lexer/expand.h"
#include "support/text.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

/* These bound two searches, which would otherwise take quadratic time on lines that never match. */
enum {
    MOST_LINES_BACK = 16,   /* For the start of a macro invocation that runs into a line. */
    MOST_TOKENS_AHEAD = 32, /* For a token whose column can only be guessed. */
};

/* A line as the preprocessor sees it: comments and backslashes may carry it over several. */
struct line {
    const struct lexeme *first, *limit;
    const struct source *source; /* With the name and numbering in force. */
};

struct original {
    VEC(struct line) lines; /* Up to the first `#line` whose effect cannot be told. */
    const struct lexeme *limit;
    bool is_renumbered;
};

/* A written token or a macro invocation, and how many pieces it gives. */
struct span {
    const struct lexeme *first, *last;
    int piece_count;
};

/* What a line should give, with any later lines that an invocation runs into. */
struct expectation {
    piece_list pieces;
    VEC(struct span) spans;
};

const char *quoted_file_name(struct spellings *spellings, const char *literal)
{
    char *name = arena_alloc(spellings->arena, strlen(literal));
    size_t length = 0;
    for (const char *at = strchr(literal, '"') + 1; *at && *at != '"'; at++) {
        if (*at != '\\' || !at[1]) {
            name[length++] = *at;
        } else if (strspn(++at, "01234567") >= 3) {
            name[length++] = (char)((at[0] - '0') * 64 + (at[1] - '0') * 8 + (at[2] - '0'));
            at += 2;
        } else {
            name[length++] = (char)(*at == 'n' ? '\n' : *at == 't' ? '\t' : *at);
        }
    }
    return spelling_of(spellings, name, length);
}

/* The source for the lines after `#line 12 "name"`, or null if macros spell it. */
static const struct source *renumbered(struct arena *arena, struct spellings *spellings,
                                       struct line line, const struct lexeme *number)
{
    if (number >= line.limit || number->kind != TOKEN_NUMBER)
        return NULL;
    long value = strtol(number->text, NULL, 10);
    bool has_name = number + 1 < line.limit;
    if (value > INT_MAX / 2 || (has_name && number[1].kind != TOKEN_STRING))
        return NULL;
    struct source *source = arena_copy(arena, line.source, sizeof *source);
    source->line_shift = line.limit[-1].line + 1 - (int)value;
    if (has_name)
        source->name = quoted_file_name(spellings, number[1].text);
    return source;
}

struct original *original_scan(struct arena *lasting, struct macros *macros,
                               const struct source *source)
{
    struct original *original = NEW(macros->arena, struct original);
    if (!source->text)
        return original;
    lexeme_list lexemes = scan_all(macros->arena, macros->spellings, source->text,
                                   source_start(source), source->length);
    original->limit = lexemes.items + lexemes.count;
    int open_conditions = 0;
    for (const struct lexeme *at = lexemes.items; source && at < original->limit;) {
        struct line line = {.first = at, .source = source};
        do
            at++;
        while (!at->starts_line);
        line.limit = at;
        VEC_PUSH(macros->arena, original->lines, line);

        const struct lexeme *word = line.first + 1;
        if (!lexeme_starts_directive(line.first) || word == line.limit)
            continue;
        open_conditions += starts_with(word->text, "if") - lexeme_is(word, "endif");
        if (lexeme_is(word, "line") || word->kind == TOKEN_NUMBER) {
            original->is_renumbered = true;
            word += word->kind != TOKEN_NUMBER;
            source = open_conditions ? NULL : renumbered(lasting, macros->spellings, line, word);
        }
    }
    return original;
}

static bool lies_between(struct loc loc, const struct source *source, const struct lexeme *first,
                         const struct lexeme *last)
{
    long line = (long)loc.line + source->line_shift;
    return loc.file->name == source->name && first->line <= line && line <= last->line;
}

static const struct line *find_line(const struct origin_cursor *cursor, struct loc loc)
{
    const struct original *original = cursor->original;
    for (int i = cursor->line; i < original->lines.count; i++) {
        const struct line *line = &original->lines.items[i];
        if (lies_between(loc, line->source, line->first, line->limit - 1))
            return line;
        if (!original->is_renumbered && line->first->line > loc.line)
            break;
    }
    return NULL;
}

static bool expect_pragma(struct expectation *expected, struct macros *macros,
                          const struct line *line)
{
    const struct lexeme *words = line->first + 3;
    if (words > line->limit || !lexeme_is(words - 2, "pragma") ||
        standard_named(words[-1].text, macros->standards) < 0)
        return false;
    VEC_PUSH(macros->arena, expected->pieces,
             (struct piece){.is_inexact = true, .written = line->first});
    if (!macros_expand_pragma(macros, words, line->limit, &expected->pieces))
        return false;
    VEC_PUSH(macros->arena, expected->pieces,
             (struct piece){.is_inexact = true, .written = line->limit - 1});
    VEC_PUSH(macros->arena, expected->spans,
             (struct span){line->first, line->limit - 1, expected->pieces.count});
    return true;
}

static bool expect(struct expectation *expected, struct macros *macros, const struct line *line,
                   const struct lexeme *limit)
{
    expected->pieces.count = expected->spans.count = 0;
    if (lexeme_starts_directive(line->first))
        return expect_pragma(expected, macros, line);
    const struct lexeme *at = line->first;
    do {
        const struct lexeme *first = at;
        int before = expected->pieces.count;
        if (!macros_expand_next(macros, &at, limit, &expected->pieces))
            return false;
        VEC_PUSH(macros->arena, expected->spans,
                 (struct span){first, at - 1, expected->pieces.count - before});
    } while (!at->starts_line);
    return true;
}

/* How many tokens a piece stands for: a _Pragma is one piece. */
static int tokens_of_piece(const struct piece *piece, const struct token *token)
{
    return piece->kind == TOKEN_PRAGMA ? pragma_end(token, 0) + 1 : 1;
}

static bool matches(const struct expectation *expected, const struct token *tokens, int count)
{
    int at = 0;
    VEC_EACH (piece, expected->pieces) {
        if (at == count)
            return false;
        if (piece->kind == TOKEN_PRAGMA ? tokens[at].kind != TOKEN_PRAGMA
                                        : !piece->is_inexact && piece->text != tokens[at].text)
            return false;
        at += tokens_of_piece(piece, &tokens[at]);
    }
    return at == count;
}

static struct loc loc_of(const struct source *source, const struct lexeme *lexeme)
{
    return (struct loc){source, lexeme->line - source->line_shift, lexeme->column};
}

static void tie(const struct expectation *expected, const struct source *source,
                struct token *token)
{
    const struct piece *piece = expected->pieces.items;
    VEC_EACH (span, expected->spans) {
        if (!span->piece_count)
            continue;
        bool is_written = span->first == span->last && span->piece_count == 1 &&
                          piece->text == span->first->text && !piece->is_inexact;
        token->starts_range = true;
        for (int i = 0; i < span->piece_count; i++, piece++) {
            for (int left = tokens_of_piece(piece, token); left > 0; left--, token++) {
                token->loc = loc_of(source, piece->written);
                token->origin = is_written ? ORIGIN_WRITTEN : ORIGIN_MACRO;
                token->begin = span->first->begin;
                token->end = span->last->end;
            }
        }
        token[-1].ends_range = true;
    }
}

/* For messages only: each token is put at the next of its spelling on the line, if any. */
static void guess_columns(const struct line *line, struct token *tokens, int count)
{
    const struct lexeme *guess = line->first;
    for (int i = 0; i < count; i++) {
        for (const struct lexeme *at = guess; at < line->limit && at - guess < MOST_TOKENS_AHEAD;
             at++)
            if (at->text == tokens[i].text) {
                guess = at;
                break;
            }
        tokens[i].loc = loc_of(line->source, guess);
    }
}

/* How many tokens at the start lie on the lines from `line` to that of `last`. */
static int count_between(const struct line *line, const struct lexeme *last,
                         const struct token *tokens, int count)
{
    int inside = 0;
    while (inside < count && lies_between(tokens[inside].loc, line->source, line->first, last))
        inside++;
    return inside;
}

/* Returns how many tokens it tied: none unless the line gives exactly those that claim it. */
static int tie_line(const struct origin_cursor *cursor, struct macros *macros,
                    struct expectation *expected, const struct line *line, struct token *tokens,
                    int count)
{
    if (!expect(expected, macros, line, cursor->original->limit))
        return 0;
    count = count_between(line, VEC_LAST(expected->spans).last, tokens, count);
    if (!matches(expected, tokens, count))
        return 0;
    tie(expected, line->source, tokens);
    return count;
}

/* Returns how many tokens it dealt with, at least one. */
static int align_line(struct origin_cursor *cursor, struct macros *macros,
                      struct expectation *expected, struct token *tokens, int count)
{
    const struct original *original = cursor->original;
    const struct line *line = find_line(cursor, tokens->loc);
    int tied = 0;
    if (line) {
        /* The line may start amid an invocation that began above it and gave nothing. */
        int found = (int)(line - original->lines.items);
        for (int i = found; !tied && i >= cursor->line && found - i < MOST_LINES_BACK; i--)
            tied = tie_line(cursor, macros, expected, &original->lines.items[i], tokens, count);
        cursor->line = found + 1;
    }
    if (tied)
        return tied;

    /* Where numbers can repeat, a line that was missed could be taken for a later one. */
    if (original->is_renumbered)
        cursor->line = original->lines.count;
    if (!line)
        return 1;
    count = count_between(line, line->limit - 1, tokens, count);
    guess_columns(line, tokens, count);
    return count;
}

void origin_align(struct origin_cursor *cursor, struct macros *macros, struct token *tokens,
                  int count)
{
    struct expectation expected = {0};
    for (int done = 0; done < count;)
        done += align_line(cursor, macros, &expected, tokens + done, count - done);
}
