/* The user's files as they lie on disk, and places in them. */
#ifndef SUPPORT_SOURCE_H
#define SUPPORT_SOURCE_H

#include "support/arena.h"

/* A file under the name and numbering that the preprocessor gives it. Each `#line` makes
 * another source that shares the same text. */
struct source {
    const char *name;
    const char *text; /* Every byte, a byte order mark included, then a zero. Null if unread. */
    int length;
    int line_shift; /* A loc's line plus this is the line in `text`. */
};

/* Passed by value. A zeroed one is nowhere. Lines and columns count from 1. */
struct loc {
    const struct source *file;
    int line;
    int column; /* In bytes, from after any byte order mark. */
};

const char *path_name(const char *path); /* What follows the last slash. */

/* Never null: a file that cannot be read gives a source with no text. */
struct source *source_read(struct arena *arena, const char *path);

/* Where the first line starts: after the byte order mark, if there is one. */
int source_start(const struct source *source);

/* The line that holds `loc`, without its ending. Null if there is none. */
const char *source_line(struct loc loc, int *length);

enum { TAB_WIDTH = 8 };

/* The column that an editor shows: a tab goes to the next stop, and a UTF-8 character counts once.
 */
int source_display_column(struct loc loc);

#endif
