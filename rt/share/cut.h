/* Where a shared loop is cut: each member gets one run of the counters of one level. */
#ifndef RT_SHARE_CUT_H
#define RT_SHARE_CUT_H

#include "rt/job/job.h"
#include "rt/session/session.h"

struct mc_cut {
    int level;
    struct mc_span counters[MC_MAX_DEVICES]; /* Empty for a member that gets none. */
    int part_count;
};

/* It takes the level that moves through memory most slowly, and lays the members out from low
 * addresses to high. So loops that walk an array in different orders still cut it in one place. */
void mc_cut_job(struct mc_cut *cut, const struct mc_job *job, const double *shares);

#endif
