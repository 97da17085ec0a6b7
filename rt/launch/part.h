/* A part of a job: a box of its iterations, as a job of its own that can be placed and dispatched.
 *
 * Iterations are independent, so parts may run in any order, but for two things. An MC_ATOMIC
 * access is an update of what earlier parts have left, and a loop that `keeps_latest` must run its
 * parts in the order of their iterations. */
#ifndef RT_LAUNCH_PART_H
#define RT_LAUNCH_PART_H

#include "rt/job/job.h"

/* A box has a span of counters for each level of the launch. None is empty. */
void mc_whole_box(const struct mc_launch *launch, struct mc_span *box);

/* The first counter from `counter` on at which a part of that level may start, and keep every
 * kernel that can be cut there. A part that starts elsewhere runs a plainer one. */
long mc_aligned_cut(const struct mc_launch *launch, int level, long counter);

/* `whole` has been through mc_bound_regions, and outlives the part. The part's regions have no
 * mirrors and no tables yet. */
struct mc_job *mc_part_of(const struct mc_job *whole, const struct mc_span *box);

/* All of a job, with its tables, as a part whose levels and accesses are those of one kernel's own
 * grid, so that it can be cut along any of those. They say which of the job's they follow. No other
 * kernel suits it. */
struct mc_job *mc_regrid(const struct mc_job *whole, int kernel);

void mc_free_part(struct mc_job *job);

#endif
