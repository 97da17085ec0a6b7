/* Whether two accesses of a loop touch the same byte, and if so, whether from different iterations.
 * The answer is exact for their boxes, unless the search runs out of work. */
#ifndef RT_JOB_CONFLICT_H
#define RT_JOB_CONFLICT_H

#include "rt/support/base.h"

/* From the mildest. */
enum mc_conflict {
    MC_APART,
    MC_IN_PLACE, /* Only whole arrays do: see struct mc_array. */
    MC_WITHIN_ITERATIONS,
    MC_UNDECIDED,
    MC_ACROSS_ITERATIONS
};

/* `distance` is the second access's pointer less the first's. Neither box is empty. */
enum mc_conflict mc_compare_accesses(const struct mc_level *levels, int level_count,
                                     const struct mc_access *first, const struct mc_access *second,
                                     long distance);

#endif
