/* Generated code names its own things mc_... and MC_..., and so may a program: a Monte Carlo code's
 * `mc_step` would be hidden by a launch's. Such names become mC_... and Mc_... before the source is
 * parsed. They keep their length, and the linker still knows a variable by its own name.
 *
 * Functions are left alone, since their second entries are named after them. A launch keeps those
 * that its loop calls in view. Any other clash is an error of cc's or of the linker's, never a
 * wrong result. */
#ifndef DRIVER_TRANSLATE_RESERVED_NAMES_H
#define DRIVER_TRANSLATE_RESERVED_NAMES_H

#include "support/source.h"

struct renaming {
    const struct source *text; /* The preprocessed text itself, if nothing was renamed. */
    const char *prologue;      /* Lines for the start of the host file. */
};

struct renaming rename_reserved_names(struct arena *arena, const struct source *preprocessed);

#endif
