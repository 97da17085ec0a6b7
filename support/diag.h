/* Messages for the user, on stderr: `file:line:col: error: ...`, the source line and a caret.
 * None of them stops the compiler. A zeroed `struct diag` is ready for use. */
#ifndef SUPPORT_DIAG_H
#define SUPPORT_DIAG_H

#include "support/source.h"

#include <stdbool.h>

struct diag_message {
    struct loc loc;
    char text[400];
};

struct diag {
    int error_count;
    bool hide_warnings;       /* -w */
    bool warnings_are_errors; /* -Werror */
    bool hide_notes;          /* The message that they would explain was hidden. */
    /* If set, this is a trial: nothing is printed, and the first error is kept here. */
    struct diag_message *first_error;
};

/* With a zeroed loc the message starts `mesicc: ` and shows no source line. */
void diag_error(struct diag *diag, struct loc loc, const char *format, ...) PRINTF_LIKE(3, 4);
void diag_warning(struct diag *diag, struct loc loc, const char *format, ...) PRINTF_LIKE(3, 4);

/* Adds to the error or warning before it. */
void diag_note(struct diag *diag, struct loc loc, const char *format, ...) PRINTF_LIKE(3, 4);

#endif
