/* Pointers that stray: those that lie well before their array, as `v - first` does for an array
 * that is counted from `first`. C does not define them, but numerical code has always had them.
 * Such a pointer does not tell a guard which object its subscripts will reach.
 *
 * A pointer matters if it is kept: stored, passed or returned. A subtraction is taken to step back.
 * Whether an addition does is tested as the program runs. */
#ifndef ANALYSIS_HOST_STRAYS_H
#define ANALYSIS_HOST_STRAYS_H

#include "parser/ast.h"
#include "support/table.h"

struct host_program;

struct strays {
    bool are_assumed; /* Some step back is plain to see, or lies where no test can be put. */
    /* From each integer that is added to a kept pointer, and may be negative, to the pointer's
     * type. */
    struct table offsets;
};

struct strays find_strays(const struct host_program *program);

/* The lowest offset that leaves a pointer of this type where guards find its array. */
int64_t lowest_harmless_offset(const struct type *pointer);

#endif
