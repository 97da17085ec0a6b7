/* Edits to a unit's preprocessed text, which leave it as `cc -E` might have printed it. */
#ifndef CODEGEN_PATCH_H
#define CODEGEN_PATCH_H

#include "parser/parser.h"

struct patch {
    const struct unit *unit;
    struct patch_edit *edits; /* One for each token. */
    bool has_edits;
};

struct patch patch_new(const struct unit *unit);

/* Each line of the text counts as the pragma's line. */
void patch_pragma(struct patch *patch, const struct directive *directive, const char *text);

/* These take one line. A later edit goes inside an earlier one, so edit outer constructs first. */
void patch_wrap(struct patch *patch, struct token_range range, const char *before,
                const char *after);
void patch_replace(struct patch *patch, struct token_range range, const char *text);

/* The range as it was, pragmas and all, to stand in any text that follows its last token. */
const char *patch_original(const struct patch *patch, struct token_range range);

/* `declarations` come first, as if from a system header. */
const char *patch_print(const struct patch *patch, const char *declarations);

#endif
