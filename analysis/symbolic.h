/* What symbolic.c gives access.c, beside its part of analysis/access.h. */
#ifndef ANALYSIS_SYMBOLIC_H
#define ANALYSIS_SYMBOLIC_H

#include "analysis/access.h"

/* Fills `definitions`, `indices` and `loaded`. */
void find_definitions(struct accesses *accesses);

#endif
