/* Macro expansion (C11 6.10.3), by hide sets.
 *
 * The program itself is always the system preprocessor's output. This expander fills two gaps:
 * that preprocessor leaves the macros in `#pragma mc` alone, and it does not say which of the
 * user's bytes each token came from. */
#ifndef LEXER_EXPAND_H
#define LEXER_EXPAND_H

#include "lexer/macro.h"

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

/* Takes one token or one whole macro invocation from `*cursor`, and appends what it gives.
 * Fails if the invocation is malformed, enormous, or cut by `limit` or by a directive. */
bool macros_expand_next(struct macros *macros, const struct lexeme **cursor,
                        const struct lexeme *limit, piece_list *out);

/* The same for all the words after `#pragma mc`. A macro does not replace a clause's name. */
bool macros_expand_pragma(struct macros *macros, const struct lexeme *words,
                          const struct lexeme *limit, piece_list *out);

#endif
