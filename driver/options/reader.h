/* What the files that read the command line share. */
#ifndef DRIVER_OPTIONS_READER_H
#define DRIVER_OPTIONS_READER_H

#include "driver/options/options.h"

struct reader {
    struct arena *arena;
    struct diag *diag;
    struct options options;
    const char *const *next, *const *end; /* The words that are still to be read. */
    const char *language;                 /* The last -x. */
    bool follows_linker_flag; /* The last word was -Wl,... or -Xlinker with its value. */
};

#define OPTION_ERROR(reader, ...) diag_error((reader)->diag, (struct loc){0}, __VA_ARGS__)

/* ---- cc_options.c */

/* As in cc, the earliest step to stop at wins. */
void stop_at(struct reader *reader, enum goal goal);

/* False if `word` is not the long name of one of cc's options, such as --output=FILE. */
bool read_long_name(struct reader *reader, const char *word);
void read_cc_option(struct reader *reader, const char *word);
void read_input(struct reader *reader, const char *path);

/* ---- own_options.c */

/* False if `word` is none of mesicc's options, nor a misspelling of one. */
bool read_own_option(struct reader *reader, const char *word);

/* ---- response_files.c */

/* The arguments, with the words that each `@file` holds in its place. */
string_list expand_response_files(struct arena *arena, struct diag *diag, int argc, char **argv);

#endif
