/* Follows the preprocessor's output: its line markers, its definitions and its pragmas. */
#include "lexer/lexer.h"

#include "lexer/expand.h"
#include "lexer/origin.h"
#include "support/integer.h"
#include "support/text.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { C17_VERSION = 201710 }; /* Drafts of C23 give various later values. */
enum { LARGEST_PACK = 16 };    /* The host compiler ignores a `#pragma pack` that asks for more. */

/* A file that is being read, and has not yet returned to the one that included it. */
struct inclusion {
    const char *path;
    bool is_system;
    struct origin_cursor cursor;
};

/* What `#pragma pack(push)` keeps. */
struct saved_pack {
    unsigned pack;
    const char *label; /* Or null. */
};

struct lexer {
    struct arena *arena;
    struct arena *scratch; /* For what the tokens do not point to. */
    struct diag *diag;
    const char *text;
    struct spellings spellings;
    struct macros macros;

    VEC(struct token) tokens;
    int aligned_count;

    VEC(struct inclusion) inclusions;
    struct table originals; /* By path. */
    struct table unread;    /* By name: a source with no text. */
    const struct source *main;
    const struct source *file; /* As the last line marker says. */
    long line_shift;

    unsigned pack;
    VEC(struct saved_pack) saved_packs;
};

static const struct source *unread_source(struct lexer *lexer, const char *name)
{
    struct source *source = table_get(&lexer->unread, name);
    if (!source) {
        source = NEW(lexer->arena, struct source);
        source->name = name;
        table_put(lexer->scratch, &lexer->unread, name, source);
    }
    return source;
}

static const struct original *original_of(struct lexer *lexer, const char *path)
{
    struct original *original = table_get(&lexer->originals, path);
    if (!original) {
        const struct source *source =
            path == lexer->main->name ? lexer->main : source_read(lexer->arena, path);
        original = original_scan(lexer->arena, &lexer->macros, source);
        table_put(lexer->scratch, &lexer->originals, path, original);
    }
    return original;
}

/* Must run before the macros or the file change. */
static void align_new_tokens(struct lexer *lexer)
{
    struct inclusion *inclusion = &VEC_LAST(lexer->inclusions);
    int count = lexer->tokens.count - lexer->aligned_count;
    if (count && !inclusion->is_system) {
        inclusion->cursor.original = original_of(lexer, inclusion->path);
        origin_align(&inclusion->cursor, &lexer->macros, &lexer->tokens.items[lexer->aligned_count],
                     count);
    }
    lexer->aligned_count = lexer->tokens.count;
}

static struct token *add_token(struct lexer *lexer, const struct lexeme *lexeme)
{
    long line = lexeme->line + lexer->line_shift;
    struct token token = {
        .text = lexeme->text,
        .kind = lexeme->kind,
        .loc = {lexer->file, line < INT_MAX ? (int)line : INT_MAX, lexeme->column},
        .offset = lexeme->begin,
        .end_offset = lexeme->end,
        .pack = lexer->pack,
        .in_main_file = lexer->inclusions.count == 1,
        .in_system_header = VEC_LAST(lexer->inclusions).is_system,
        .space_before = lexeme->space_before,
    };
    VEC_PUSH(lexer->arena, lexer->tokens, token);
    return &VEC_LAST(lexer->tokens);
}

/* The lexemes of a directive, from byte `skipped` on. */
static lexeme_list words_of(struct lexer *lexer, const struct lexeme *directive, size_t skipped)
{
    return scan_all(lexer->scratch, &lexer->spellings, lexer->text, directive->begin + (int)skipped,
                    directive->end);
}

/* `# 12 "name" flags`: flag 1 enters a file, 2 returns from one, and 3 marks system code. gcc
 * also sets 3 around a system macro's tokens, so it counts only where a file is entered. */
static void read_line_marker(struct lexer *lexer, const struct lexeme *directive)
{
    lexeme_list words = words_of(lexer, directive, 1);
    if (words.count < 2 || words.items[1].kind != TOKEN_STRING)
        return;
    const char *name = quoted_file_name(&lexer->spellings, words.items[1].text);
    if (directive->begin == 0) {
        lexer->main = source_read(lexer->arena, name);
        lexer->inclusions.items[0].path = name;
    }
    const struct lexeme *flags = &words.items[2];
    if (lexeme_is(flags, "1")) {
        align_new_tokens(lexer);
        VEC_PUSH(lexer->scratch, lexer->inclusions,
                 (struct inclusion){.path = name, .is_system = lexeme_is(flags + 1, "3")});
    } else if (lexeme_is(flags, "2") && lexer->inclusions.count > 1) {
        align_new_tokens(lexer);
        lexer->inclusions.count--;
    }
    lexer->file = unread_source(lexer, name);
    lexer->line_shift =
        (long)(unsigned)strtoul(words.items[0].text, NULL, 10) - directive->line - 1;
}

static void read_pragma(struct lexer *lexer, const struct lexeme *directive, enum standard standard)
{
    int start = lexer->tokens.count;
    const char *opening = arena_format(lexer->scratch, "#pragma %s", standard_word(standard));
    add_token(lexer, directive)->text = spelling_of(&lexer->spellings, opening, strlen(opening));

    lexeme_list words = words_of(lexer, directive, strlen(opening));
    piece_list pieces = {0};
    bool expands =
        macros_expand_pragma(&lexer->macros, words.items, words.items + words.count, &pieces);
    VEC_PUSH(lexer->scratch, pieces, (struct piece){.text = "", .kind = TOKEN_PRAGMA_END});
    VEC_EACH (piece, pieces) {
        struct token *token = add_token(lexer, directive);
        token->text = spelling_of(&lexer->spellings, piece->text, strlen(piece->text));
        token->kind = piece->kind == TOKEN_PRAGMA ? TOKEN_STRAY : piece->kind;
        token->space_before = piece->space_before;
    }
    if (!expands) {
        align_new_tokens(lexer);
        diag_error(lexer->diag, lexer->tokens.items[start].loc,
                   "cannot expand a macro in this pragma: check its arguments and parentheses");
    }
}

/* Goes back to the last push with this label; or, like gcc, to the last push if none has it. */
static void pop_pack(struct lexer *lexer, const char *label)
{
    int last = lexer->saved_packs.count - 1, found = last;
    while (label && found >= 0 && lexer->saved_packs.items[found].label != label)
        found--;
    if (last < 0)
        return;
    lexer->saved_packs.count = found < 0 ? last : found;
    lexer->pack = lexer->saved_packs.items[lexer->saved_packs.count].pack;
}

/* `(n)`, `()`, `(push [, label] [, n])` or `(pop [, label])`. */
static void read_pack_pragma(struct lexer *lexer, lexeme_list words)
{
    if (words.count < 2 || !lexeme_is(words.items, "("))
        return;
    const struct lexeme *action = &words.items[1];
    const char *label = NULL;
    long bytes = lexeme_is(action, ")") ? 0 : -1;
    for (const struct lexeme *word = action; word->kind != TOKEN_END; word++) {
        if (word->kind == TOKEN_NUMBER)
            bytes = strtol(word->text, NULL, 0);
        else if (word->kind == TOKEN_NAME && word != action)
            label = word->text;
    }
    if (bytes > LARGEST_PACK || (bytes > 0 && !is_power_of_two(bytes)))
        return;
    if (lexeme_is(action, "push"))
        VEC_PUSH(lexer->scratch, lexer->saved_packs, (struct saved_pack){lexer->pack, label});
    else if (lexeme_is(action, "pop"))
        pop_pack(lexer, label);
    if (bytes >= 0)
        lexer->pack = (unsigned)bytes;
}

static void read_directive(struct lexer *lexer, const struct lexeme *directive)
{
    const char *line = lexer->text + directive->begin;
    int standard = standard_of_pragma(line, lexer->macros.standards);
    if (starts_with(line, "#define ")) {
        align_new_tokens(lexer);
        macros_define(&lexer->macros, lexer->text, directive->begin + (int)strlen("#define "),
                      directive->end);
    } else if (starts_with(line, "#undef ")) {
        align_new_tokens(lexer);
        macros_undefine(&lexer->macros, lexer->text, directive->begin + (int)strlen("#undef "),
                        directive->end);
    } else if (starts_with(line, "# ") && isdigit((unsigned char)line[2])) {
        read_line_marker(lexer, directive);
    } else if (standard >= 0) {
        read_pragma(lexer, directive, standard);
    } else if (starts_with(line, "#pragma pack")) {
        read_pack_pragma(lexer, words_of(lexer, directive, strlen("#pragma pack")));
    }
}

static struct host_dialect dialect_of(const struct macros *macros)
{
    return (struct host_dialect){
        .is_clang = macros_has(macros, "__clang__"),
        .is_strict = macros_has(macros, "__STRICT_ANSI__"),
        .is_c90 = macros_has(macros, "__STDC__") && !macros_has(macros, "__STDC_VERSION__"),
        .is_c23 = macros_number(macros, "__STDC_VERSION__") > C17_VERSION,
        .is_aarch64 = macros_has(macros, "__aarch64__"),
        .char_is_unsigned = macros_has(macros, "__CHAR_UNSIGNED__"),
    };
}

struct tokens lex(struct arena *arena, struct diag *diag, const char *preprocessed, int length,
                  unsigned standards, struct host_dialect *dialect)
{
    struct lexer lexer = {.arena = arena,
                          .scratch = arena_new(),
                          .diag = diag,
                          .text = preprocessed,
                          .spellings = {.arena = arena}};
    macros_init(&lexer.macros, lexer.scratch, &lexer.spellings);
    lexer.macros.standards = standards;
    lexer.main = lexer.file = unread_source(&lexer, "<input>");
    VEC_PUSH(lexer.scratch, lexer.inclusions, (struct inclusion){.path = lexer.main->name});

    struct scanner scanner;
    scanner_open(&scanner, &lexer.spellings, preprocessed, 0, length, SCAN_PREPROCESSED);
    struct lexeme lexeme;
    while ((lexeme = scanner_next(&scanner)).kind != TOKEN_END) {
        if (lexeme.kind == TOKEN_PRAGMA)
            read_directive(&lexer, &lexeme);
        else
            add_token(&lexer, &lexeme);
    }
    scanner_close(&scanner);
    align_new_tokens(&lexer);
    add_token(&lexer, &lexeme);

    *dialect = dialect_of(&lexer.macros);
    arena_free(lexer.scratch);
    return (struct tokens){lexer.tokens.items, lexer.tokens.count, lexer.main, preprocessed,
                           .preprocessed_length = length};
}
