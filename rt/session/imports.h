/* The functions that the program and its libraries take from other libraries. */
#ifndef RT_SESSION_IMPORTS_H
#define RT_SESSION_IMPORTS_H

#include "rt/support/base.h"

/* Whether a loaded library refers to one of `names`, which end with null; or, if it is asked about
 * too, the executable does. */
bool mc_is_imported(const char *const *names, bool by_executable_too);

#endif
