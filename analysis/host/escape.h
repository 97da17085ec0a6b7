/* Which variables may stay on a device between launches.
 *
 * The runtime keeps a variable there only if the host file declares it as resident, and host code
 * guards exactly those. So a mistake in following addresses could cost copies, never a result. */
#ifndef ANALYSIS_HOST_ESCAPE_H
#define ANALYSIS_HOST_ESCAPE_H

#include "analysis/host/program.h"

enum residence {
    RESIDENCE_NONE,      /* The runtime does not hear of it. */
    RESIDENCE_TRANSIENT, /* It knows the extent, but brings the variable home at each launch. */
    RESIDENCE_RESIDENT,  /* An array or a struct that a loop may reach. */
};

/* Fills `escaping` with the variables whose address, or whose value as a pointer, may reach an
 * annotated loop or code that is not here. */
void find_escapes(struct host_program *program);

enum residence variable_residence(const struct host_program *program,
                                  const struct symbol *variable);

/* Whether host code must guard the variable, or the memory that the lvalue names. */
bool variable_needs_guard(const struct host_program *program, const struct symbol *variable);
bool lvalue_needs_guard(const struct host_program *program, const struct expr *lvalue);

/* Whether the pointer leads to the C library's own memory: errno, or the table behind isdigit. */
bool points_into_library(const struct host_program *program, const struct expr *pointer);

#endif
