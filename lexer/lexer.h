/* Turns the output of `cc -E -dD` into tokens. */
#ifndef LEXER_LEXER_H
#define LEXER_LEXER_H

#include "lexer/token.h"
#include "support/diag.h"

/* What the predefined macros say about the compiler that will build the file. */
struct host_dialect {
    bool is_clang;
    bool is_strict; /* -std=c11 rather than -std=gnu11 */
    bool is_c90, is_c23;
    bool is_aarch64;
    bool char_is_unsigned;
};

/* Pragmas of other languages than `standards` give no tokens. */
struct tokens lex(struct arena *arena, struct diag *diag, const char *preprocessed, int length,
                  unsigned standards, struct host_dialect *dialect);

#endif
