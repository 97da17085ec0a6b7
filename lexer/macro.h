/* The macros in force at a point of the file, from the definitions that `cc -E -dD` prints. */
#ifndef LEXER_MACRO_H
#define LEXER_MACRO_H

#include "lexer/scanner.h"

enum macro_kind {
    MACRO_DEFINED,
    MACRO_INEXACT, /* Built in, and only the preprocessor knows its value: `__LINE__`, say. */
    MACRO_PRAGMA,  /* The operator `_Pragma`. */
};

struct macro {
    enum macro_kind kind;
    bool takes_arguments, is_variadic;
    const char *text; /* What follows its name. */
    int length;
    string_list parameters;
    const struct lexeme *body; /* Up to a TOKEN_END. */
};

struct macros {
    struct arena *arena;
    struct spellings *spellings;
    struct table by_name;
    unsigned standards; /* Whose pragmas are read. */
};

void macros_init(struct macros *macros, struct arena *arena, struct spellings *spellings);

/* Each takes the bytes [begin, end) after `#define ` or `#undef `, and keeps pointing at them. */
void macros_define(struct macros *macros, const char *text, int begin, int end);
void macros_undefine(struct macros *macros, const char *text, int begin, int end);
bool macros_has(const struct macros *macros, const char *name);
/* The decimal number that its definition starts with, or 0. */
long macros_number(const struct macros *macros, const char *name);

/* Fills in its parameters and its body. Most macros are never used, so this waits until one is. */
void macro_scan(struct macros *macros, struct macro *macro);

#endif
