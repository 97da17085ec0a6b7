/* What the preprocessed text says between its tokens: macro definitions and foreign pragmas. */
#ifndef CODEGEN_HOST_REWRITE_MACROS_H
#define CODEGEN_HOST_REWRITE_MACROS_H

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

/* The text, whole lines, between lines that switch off the user's macros that would change it. New
 * code stands in the middle of the user's program, where `size` or even `int` may be a macro. The
 * user's own words in it are already expanded, so none of their macros is needed. */
const char *shield_from_macros(struct arena *arena, const struct macros *macros, const char *text);

/* Whether `words` stand in the preprocessed text between this token and the one before it. */
bool precedes_token(const struct tokens *tokens, int token, const char *words);

#endif
