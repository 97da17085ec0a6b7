/* What a part reaches of the arrays that have formulas (rt/mc_rt.h), by interval arithmetic. */
#ifndef RT_STREAM_REACH_H
#define RT_STREAM_REACH_H

#include "rt/job/job.h"

/* All of these take a part by a kernel's grid (mc_regrid). */

/* Whether the array has a formula that is worth following. If so, what that reads is now home. */
bool mc_adopt_formula(const struct mc_job *part, int array, bool arrays_overlap);

bool mc_formula_follows(const struct mc_job *part, int array, int level);

/* MC_EVERYWHERE where the formula cannot tell. An estimate reads only samples of other arrays. */
struct mc_span mc_reach_of(const struct mc_job *part, int array, bool is_estimate);

#endif
