/* Finds the bytes of the user's file that each preprocessed token came from.
 *
 * The line markers say which line to look at. That line is scanned and its macros are expanded
 * again, and only if this gives exactly the preprocessor's tokens for the line are they tied to
 * it. So a fault in the expander, or a directive amid a macro's arguments, leaves tokens of
 * unknown origin, and never a wrong one. */
#ifndef LEXER_ORIGIN_H
#define LEXER_ORIGIN_H

#include "lexer/macro.h"

struct original;

/* How far one inclusion of a file has got. */
struct origin_cursor {
    const struct original *original;
    int line;
};

/* The sources that tokens will point to go in `lasting`; the rest goes in the macros' arena. */
struct original *original_scan(struct arena *lasting, struct macros *macros,
                               const struct source *source);

/* Gives the file's next `count` tokens their origin and their true place.
 * `macros` must be those in force for all of them. */
void origin_align(struct origin_cursor *cursor, struct macros *macros, struct token *tokens,
                  int count);

/* The file name in the string of a line marker or of `#line`. */
const char *quoted_file_name(struct spellings *spellings, const char *literal);

#endif
