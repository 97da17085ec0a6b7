/* Edits to a unit, made by token and printed as the user's own text.
 *
 * Comments, macros and layout are kept, and `#line` marks keep every token on its line, so
 * __FILE__, __LINE__ and the C compiler's messages stay true. A macro invocation with an edit
 * inside is printed expanded. An edit in a header, or a name that is also a macro's, prints the
 * whole unit from its preprocessed text. Either way the caller sees no difference. */
#ifndef CODEGEN_HOST_REWRITE_H
#define CODEGEN_HOST_REWRITE_H

#include "codegen/host/rewrite/macros.h"
#include "parser/parser.h"
#include "support/text.h"

struct rewrite;

struct rewrite *rewrite_new(const struct unit *unit);
const struct macros *rewrite_macros(const struct rewrite *rewrite);

/* New text may have several lines; they are indented by their braces, from the token's line.
 * Later edits go outside earlier ones at the same token, so edit the inner construct first.
 * Nothing adds braces: text that stands for a statement must be one statement. */
void rewrite_before(struct rewrite *rewrite, int token, const char *text);
void rewrite_after(struct rewrite *rewrite, int token, const char *text);
void rewrite_wrap(struct rewrite *rewrite, struct token_range range, const char *before,
                  const char *after);

/* As rewrite_before, but in front of any pragma that belongs to the statement, like `GCC unroll`.
 */
void rewrite_before_statement(struct rewrite *rewrite, int token, const char *text);

/* Drops the tokens and the earlier edits between them. What was put before the first and after
 * the last stays. Preprocessor lines among them (`#if`, `#define`) stay too, after the new text.
 * A `#pragma mc` line that no edit touches stays, and means nothing to the C compiler.
 * The range may be empty, as that of a pragma which is only implied. */
void rewrite_replace(struct rewrite *rewrite, struct token_range range, const char *text);

/* The tokens with the edits among them, macros expanded, as one line unless an edit has more.
 * It includes what was put before the first and after the last. Pragmas are left out. */
const char *rewrite_text(const struct rewrite *rewrite, struct token_range range);

/* Returns rewrite_text, for use elsewhere, and leaves only `stand_in` in its place. */
const char *rewrite_take(struct rewrite *rewrite, struct token_range range, const char *stand_in);

/* Whether the tokens are few, and no pragma or macro would be lost or changed in a copy of them. */
bool rewrite_can_copy(const struct rewrite *rewrite, struct token_range range);

/* Their text, with the further edits that `edit` makes to the copy alone. */
const char *rewrite_copy(struct rewrite *rewrite, struct token_range range,
                         void (*edit)(struct rewrite *rewrite, void *context), void *context);

/* The edits so far, which later ones leave as they are. */
struct rewrite *rewrite_snapshot(const struct rewrite *rewrite);

/* Prints the whole unit, without the user's own `#pragma omp` lines unless it `keeps_openmp`.
 * Compile it with the user's own options, and with `-iquote` for the folder of the source.
 * Returns whether it had to print the preprocessed text. */
bool rewrite_print(const struct rewrite *rewrite, bool keeps_openmp, bool marks_lines,
                   struct text *out);

#endif
