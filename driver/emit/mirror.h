/* Where the user's own files go in an emitted folder. They keep their places relative to one
 * another, under inputs/, so that every #include finds the same file as before. */
#ifndef DRIVER_EMIT_MIRROR_H
#define DRIVER_EMIT_MIRROR_H

#include "driver/translate/translate.h"

/* Paths are the user's, in the order of first use. */
struct mirror {
    struct arena *arena;
    string_list files;
    string_list folders; /* Those where a search for a header starts. */
    const char *root;    /* The deepest folder that holds them all. */
};

struct mirror plan_mirror(const struct job *job, translation_list translations);

/* A file's or a folder's path within the emitted folder. */
const char *mirrored_path(const struct mirror *mirror, const char *path);

/* The same flags for use in the emitted folder. A path that is not mirrored becomes absolute. */
string_list mirrored_flags(const struct mirror *mirror, string_list flags);

#endif
