/* Several devices on one loop: chooses its shares, divides it, and sees its parts through. */
#ifndef RT_SHARE_SHARE_H
#define RT_SHARE_SHARE_H

#include "rt/launch/dispatch.h"
#include "rt/session/session.h"

/* What is kept of a loop between launches. It starts zeroed. */
struct mc_runs {
    struct mc_functions functions[MC_MAX_DEVICES];
    struct mc_record *records[MC_MAX_DEVICES], *on_host;
    struct mc_sharing_state *state;
};

/* For a job that is ready for mc_dispatch_job. Either starts it on several devices, and then
 * mc_next_host_part must follow; or returns null, having set the job's device to the one that
 * should run all of it, which is null for the CPU. */
struct mc_shared *mc_share_job(struct mc_job *job, bool arrays_overlap, struct mc_runs *runs);

/* Why a launch of the loop last ran on one device, though others had shares; or null. */
const char *mc_why_unshared(const struct mc_runs *runs);

struct mc_host_part {
    int level, threads;
    struct mc_span counters;
    double fraction;
    const struct mc_job *job; /* Unless it is the CPU's own, its device has refused it. */
};

/* Makes ready the next part that the host must run. If there is none, it finishes the launch, frees
 * `shared` and returns false. */
bool mc_next_host_part(struct mc_shared *shared, struct mc_host_part *part);

/* Called without the lock, when the host has run that part. */
void mc_host_part_ended(struct mc_shared *shared);

#endif
