/* The edits behind rewrite.h, which rewrite.c makes and print.c prints. */
#ifndef CODEGEN_HOST_REWRITE_EDITS_H
#define CODEGEN_HOST_REWRITE_EDITS_H

#include "codegen/host/rewrite.h"

/* What becomes of one token. The texts are printed in this order, and each may be null. */
struct edit {
    const char *lead; /* Straight after the token before, so in front of any pragma. */
    const char *before, *replacement, *after;
    bool is_dropped;
    bool follows_dropped; /* The same replacement dropped the token before. */
};

struct rewrite {
    struct arena *arena;
    const struct tokens *tokens;
    struct macros macros;
    struct edit *edits;      /* One for each token. */
    bool repeats_macro_name; /* New text may hold a name that must not be expanded again. */
};

/* The tokens with their edits. With `breaks_lines`, each statement gets a line of its own. */
const char *edited_text(const struct rewrite *rewrite, struct token_range range, bool breaks_lines);

/* Such a pragma is for the C compiler, and must reach it. */
bool is_openmp_pragma(const struct token *token);

#endif
