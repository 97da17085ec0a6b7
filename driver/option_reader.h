/* What the files that read the command line share. */
#ifndef DRIVER_OPTION_READER_H
#define DRIVER_OPTION_READER_H

#include "driver/options.h"

struct reader {
    struct arena *arena;
    struct diag *diag;
    struct options options;
    const char *const *next, *const *end;
    const char *language; /* The last -x. */
    bool follows_linker_flag;
};

#define COMPLAIN(reader, ...) diag_error((reader)->diag, (struct loc){0}, __VA_ARGS__)

/* ---- cc_options.c */

/* As in cc, the earliest step to stop at wins. */
void stop_at(struct reader *reader, enum goal goal);

/* False if `word` is not the long name of one of cc's options, such as --output=FILE. */
bool read_long_name(struct reader *reader, const char *word);
void read_cc_option(struct reader *reader, const char *word);
void read_input(struct reader *reader, const char *path);

/* ---- response_files.c */

/* The arguments, with the words that each `@file` holds in its place. */
string_list expand_response_files(struct arena *arena, struct diag *diag, int argc, char **argv);

#endif
