/* The Makefile of an emitted folder. */
#ifndef DRIVER_EMIT_MAKEFILE_H
#define DRIVER_EMIT_MAKEFILE_H

#include "driver/emit/mirror.h"

/* How it starts, by which a folder is known to be one that mesicc wrote. */
#define MAKEFILE_MARK "# Written by mesicc --emit."

/* `files` are the others in the folder. Null after an error. */
const char *print_makefile(const struct job *job, translation_list translations,
                           const struct mirror *mirror, string_list files);

/* The stem of the files that building a source makes there: its own, if that is a plain word. */
const char *build_stem(const struct job *job, const struct input *input);

#endif
