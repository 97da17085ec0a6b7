/* Taking paths apart, and reading and writing whole files. */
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

/* The reason why `path` cannot be read as a file, or null if it can. */
const char *why_unreadable(const char *path);

/* Whether `path` is standard input, spelled "-", or a pipe. */
bool is_stream(const char *path);

bool is_same_file(const char *path, const char *other);

/* Writes a file. Returns false, with errno set, if not all bytes could be written. */
bool put_bytes(const char *path, const char *bytes, size_t length);

/* These report what goes wrong, and then return null or false. */
const struct source *read_file(struct arena *arena, struct diag *diag, const char *path);
bool write_text(struct diag *diag, const char *path, const char *text);
bool save_stream(struct arena *arena, struct diag *diag, const char *stream, const char *path);
bool print_text(struct diag *diag, const char *text);

/* Reports errno, as in "cannot write 'path': ...". Always false. */
bool report_errno(struct diag *diag, const char *verb, const char *path);

#endif
