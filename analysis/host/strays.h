/* Pointers that stray: those that lie well before their array, as `v - first` does for an array
 * that is counted from `first`. C does not define them, but numerical code has always had them.
 * Such a pointer does not tell a guard which object its subscripts will reach. */
#ifndef ANALYSIS_HOST_STRAYS_H
#define ANALYSIS_HOST_STRAYS_H

#include "analysis/host/program.h"

/* Whether host code steps back from a pointer, further than guards look, and keeps the result. */
bool may_make_stray_pointers(const struct host_program *program);

#endif
