/* A map clause's direction is a claim about the loop, and no instruction: it is only checked. */
#ifndef ANALYSIS_DEPENDENCE_MAPS_H
#define ANALYSIS_DEPENDENCE_MAPS_H

#include "analysis/access.h"
#include "analysis/nest.h"

/* Reports an array that is mapped `to` and written, or mapped `from` and read before any write. */
void check_map_directions(const struct unit *unit, const struct nest *nest,
                          const struct accesses *accesses);

#endif
