/* What the C library's functions do to the program's memory. One that is not listed is unknown
 * code, which is the right answer for any that calls back (qsort), reaches further (fork,
 * longjmp) or lets another thread go on (locks, joins). */
#ifndef ANALYSIS_HOST_LIBRARY_H
#define ANALYSIS_HOST_LIBRARY_H

#include "parser/ast.h"

/* What a function does with one argument. */
enum argument_role {
    ROLE_NONE = '-',
    ROLE_READS = 'r', /* Anywhere in the object that it points into. */
    ROLE_WRITES = 'w',
    ROLE_READS_BYTES = 'R', /* As many as the product of the ROLE_SIZE arguments. */
    ROLE_WRITES_BYTES = 'W',
    ROLE_FILLS_BYTES = 'F', /* Writes every one of them. */
    ROLE_SIZE = 'n',
    ROLE_KEEPS = 'k',   /* Later calls use the pointer too. */
    ROLE_FLUSHES = 'f', /* A stream of open_memstream then stores its address and its size. */
    ROLE_PRINTS = 'p',  /* A va_list for the format before it, which only the runtime can follow. */
};

struct library_function {
    const char *names; /* Separated by spaces. */
    /* A role for each argument. For those after its end, their types decide. */
    const char *roles;
    bool returns_argument; /* A pointer result may point into an argument's object. */
    bool scans;            /* Variable arguments are written, as by scanf, rather than printed. */
    bool reads_clock;
    bool may_wake_thread; /* As through a pipe. It counts as a store to a volatile flag. */
    bool synchronises;    /* Other threads may go on to use what this one has computed. */
};

/* Null if the function is not the library's, or is not listed. */
const struct library_function *find_library_function(struct arena *arena,
                                                     const struct symbol *function);

enum argument_role argument_role(const struct library_function *function, const struct expr *call,
                                 int index);

#endif
