/* The tokens of a preprocessed file, each tied back to the text that the user wrote. */
#ifndef LEXER_TOKEN_H
#define LEXER_TOKEN_H

#include "lexer/standard.h"
#include "support/source.h"
#include "support/vec.h"

#include <stdbool.h>

enum token_kind {
    TOKEN_END,  /* Closes the array. */
    TOKEN_NAME, /* Keywords too. */
    TOKEN_NUMBER,
    TOKEN_CHARACTER,
    TOKEN_STRING,
    TOKEN_PUNCTUATOR,
    TOKEN_STRAY,      /* A byte that starts no token. */
    TOKEN_PRAGMA,     /* `#pragma mc`, `omp` or `acc`. Its words follow, macros expanded. */
    TOKEN_PRAGMA_END, /* After a pragma's last word. Spelled as nothing. */
};

/* How a token relates to the bytes [begin, end) of `loc.file->text`. A line of the user's file
 * counts as known only if expanding its macros again gives exactly the preprocessor's tokens. */
enum token_origin {
    ORIGIN_UNKNOWN, /* No range, and only the line of `loc` is sure. All of a system header. */
    ORIGIN_WRITTEN, /* The range is the token itself. */
    /* The range is the whole outermost macro invocation that produced the token. The tokens of
     * a pragma count as one invocation too: its `#pragma` line, with any continuation lines and
     * without the last line ending, or its `_Pragma(...)`, or the macro that held that. */
    ORIGIN_MACRO,
};

struct token {
    const char *text; /* Equal spellings have equal addresses. */
    struct loc loc;   /* From a macro: the argument as written, or else the macro's name. */
    int offset;       /* In the preprocessed text. Every token of a pragma has the whole line. */
    int end_offset;
    int begin, end; /* In the original file: see token_origin. */
    enum token_kind kind : 8;
    enum token_origin origin : 8;
    unsigned pack : 8;         /* The `#pragma pack` in force, in bytes, or 0. */
    bool starts_range : 1;     /* It is the first token that [begin, end) produces. */
    bool ends_range : 1;       /* It is the last. A written token is both. */
    bool in_main_file : 1;     /* Not in an included file, whatever `#line` says. */
    bool in_system_header : 1; /* False where a system macro is used in the user's file. */
    bool space_before : 1;
};

/* Indexes into the token array, both included. */
struct token_range {
    int first, last;
};

struct tokens {
    struct token *items;
    int count;                 /* With the closing TOKEN_END. */
    const struct source *main; /* The file that was preprocessed. */
    /* Line markers, `#define`, `#undef` and other pragmas lie between the tokens in here. */
    const char *preprocessed;
    int preprocessed_length;
    bool is_patched; /* That text says more than the user's files do. */
};

/* The index of the TOKEN_PRAGMA_END that closes the TOKEN_PRAGMA at `pragma`. */
int pragma_end(const struct token *tokens, int pragma);

/* Whether it is `__func__`, or one of gcc's words for that. */
bool token_names_its_function(const struct token *token);

/* The range as one line of C, macros expanded. Leaves out `#pragma mc` lines. */
const char *tokens_text(struct arena *arena, const struct tokens *tokens, struct token_range range);

#endif
