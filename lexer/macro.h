/* Macro expansion (C11 6.10.3), from the definitions that `cc -E -dD` prints.
 *
 * The program itself is always the system preprocessor's output. This expander fills two gaps:
 * that preprocessor leaves the macros in `#pragma mc` alone, and it does not say which of the
 * user's bytes each token came from. */
#ifndef LEXER_MACRO_H
#define LEXER_MACRO_H

#include "lexer/scanner.h"

struct macros {
    struct arena *arena;
    struct spellings *spellings;
    struct table by_name;
    unsigned standards; /* Whose pragmas are read. */
};

/* A token of an expansion. `_Pragma("mc ...")` gives one TOKEN_PRAGMA; other pragmas, nothing. */
struct piece {
    const char *text;
    enum token_kind kind;
    bool space_before;
    bool is_inexact;              /* Only cc knows its spelling: `__LINE__`, say. */
    const struct lexeme *written; /* The argument that it is, or else the macro's name. */
    const struct hidden *hidden;  /* The macros that it came out of. */
};

typedef VEC(struct piece) piece_list;

void macros_init(struct macros *macros, struct arena *arena, struct spellings *spellings);

/* Each takes the bytes [begin, end) after `#define ` or `#undef `, and keeps pointing at them. */
void macros_define(struct macros *macros, const char *text, int begin, int end);
void macros_undefine(struct macros *macros, const char *text, int begin, int end);
bool macros_has(const struct macros *macros, const char *name);
/* The decimal number that its definition starts with, or 0. */
long macros_number(const struct macros *macros, const char *name);

/* Takes one token or one whole macro invocation from `*cursor`, and appends what it gives.
 * Fails if the invocation is malformed, enormous, or cut by `limit` or by a directive. */
bool macros_expand_next(struct macros *macros, const struct lexeme **cursor,
                        const struct lexeme *limit, piece_list *out);

/* The same for all the words after `#pragma mc`. A macro does not replace a clause's name. */
bool macros_expand_pragma(struct macros *macros, const struct lexeme *words,
                          const struct lexeme *limit, piece_list *out);

#endif
