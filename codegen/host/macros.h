/* What the preprocessed text says between its tokens: macro definitions and foreign pragmas. */
#ifndef CODEGEN_HOST_MACROS_H
#define CODEGEN_HOST_MACROS_H

#include "lexer/token.h"
#include "support/table.h"

struct macros {
    struct table object_like, function_like; /* Names ever defined as other than themselves. */
    string_list from_command_line;           /* Those of `-D`, but for reserved names. */
    bool has_openmp_pragma;
};

struct macros find_macros(struct arena *arena, const struct tokens *tokens);

/* Whether these tokens, which are expanded already, might change if they were expanded again. */
bool may_expand_again(const struct macros *macros, const struct tokens *tokens,
                      struct token_range range);

/* Whether `words` stand in the preprocessed text between this token and the one before it. */
bool precedes_token(const struct tokens *tokens, int token, const char *words);

#endif
