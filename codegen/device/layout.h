/* Breaking long lines. Printed code carries marks that say where it may be broken: a line is
 * filled as far as it goes, and continues below the start of the innermost group. */
#ifndef CODEGEN_DEVICE_LAYOUT_H
#define CODEGEN_DEVICE_LAYOUT_H

#include "support/text.h"

/* Control characters, which no printed name, literal or comment holds. */
#define OPEN "\1"
#define CLOSE "\2"
#define GAP "\3"  /* A space or a break. */
#define HANG "\4" /* A space, or a break with one more level of indentation. */

/* Appends marked code to `out`, which stands at the start of a line, and ends the line. */
void lay_out_code(struct text *out, const char *format, ...) PRINTF_LIKE(2, 3);
void lay_out_comment(struct text *out, const char *words);

/* Marked code on one line. */
const char *without_marks(struct arena *arena, const char *code);

#endif
