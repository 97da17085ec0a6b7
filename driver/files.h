/* Paths, and whole files. */
#ifndef DRIVER_FILES_H
#define DRIVER_FILES_H

#include "support/diag.h"
#include "support/source.h"

/* For "src/heat.mc": "src", "heat" and "src/heat". */
const char *path_folder(struct arena *arena, const char *path);
const char *path_stem(struct arena *arena, const char *path);
const char *path_without_suffix(struct arena *arena, const char *path);

/* From the root, with no "." or ".." in it and no slash at its end, so the root is "".
 * Links are not followed. */
const char *path_absolute(struct arena *arena, const char *path);

/* Null if it is a file that can be read. */
const char *why_unreadable(const char *path);

/* Standard input, spelled "-", or a pipe. */
bool is_stream(const char *path);

bool is_same_file(const char *path, const char *other);

/* False, with errno set, if they could not all be written. */
bool put_bytes(const char *path, const char *bytes, size_t length);

/* These report what goes wrong. */
const struct source *read_file(struct arena *arena, struct diag *diag, const char *path);
bool write_file(struct diag *diag, const char *path, const char *bytes, size_t length);
bool save_stream(struct arena *arena, struct diag *diag, const char *stream, const char *path);
bool print_text(struct diag *diag, const char *text);

/* Reports errno, as in "cannot write 'path': ...". Always false. */
bool report_errno(struct diag *diag, const char *verb, const char *path);

#endif
