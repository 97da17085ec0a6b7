/* Splits C text into preprocessing tokens. The same scanner reads the preprocessor's output,
 * the user's own files and the bodies of macros, so that their spellings can be compared. */
#ifndef LEXER_SCANNER_H
#define LEXER_SCANNER_H

#include "lexer/token.h"
#include "support/table.h"

/* One copy of each spelling. */
struct spellings {
    struct arena *arena;
    struct table table;
};

struct lexeme {
    const char *text; /* From `spellings`. Null for a whole directive. */
    enum token_kind kind;
    int begin, end;
    int line, column;
    bool starts_line; /* A comment or a backslash does not end a line. */
    bool space_before;
};

typedef VEC(struct lexeme) lexeme_list;

enum scan_mode {
    SCAN_SOURCE,
    SCAN_PREPROCESSED, /* Each line that starts with `#` is one lexeme, a TOKEN_PRAGMA. */
};

struct scanner {
    struct spellings *spellings;
    void *flex;
    const char *text;
    int begin, end; /* Of the last match. */
    int line, line_begin;
    bool starts_line, space_before;
};

const char *spelling_of(struct spellings *spellings, const char *text, size_t length);

/* Scans the bytes [begin, end) of `text`, counting lines and columns from `begin`. */
void scanner_open(struct scanner *scanner, struct spellings *spellings, const char *text, int begin,
                  int end, enum scan_mode mode);
struct lexeme scanner_next(struct scanner *scanner);
void scanner_close(struct scanner *scanner);

/* All the lexemes of some source text, and then a TOKEN_END that `count` leaves out. */
lexeme_list scan_all(struct arena *arena, struct spellings *spellings, const char *text, int begin,
                     int end);

bool lexeme_is(const struct lexeme *lexeme, const char *text);
bool lexeme_starts_directive(const struct lexeme *lexeme);

/* Writes a code point as UTF-8 and returns how many of the four bytes it took. */
int encode_utf8(unsigned code_point, char *bytes);

#endif
