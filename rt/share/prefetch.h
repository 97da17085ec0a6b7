/* Prefetching: notices which results the host always fetches before they are written again. The
 * worker brings those home while the CPU is still busy with its part, and not in a later guard. */
#ifndef RT_SHARE_PREFETCH_H
#define RT_SHARE_PREFETCH_H

#include "rt/job/job.h"

/* One for each array of a loop. It starts zeroed. */
struct mc_prefetch {
    int fetches; /* How many of its results in a row the host has fetched. */
    /* Prefetching hides whether the host still wants them, so the count starts again with each
     * calibration of the shares (rt/share/balance.h). This is the one that it belongs to. */
    int calibration;
};

/* Before a part starts. `prefetches` are its loop's. */
void mc_observe_fetches(const struct mc_job *part, struct mc_prefetch *prefetches, int calibration);

/* After it has started: queues the downloads. */
void mc_prefetch_results(const struct mc_job *part, const struct mc_prefetch *prefetches);

/* For a part that is busy copying at each launch: pins the arrays that travel, so that their copies
 * take no cores from the CPU's part. Returns whether all of them are pinned by now. */
bool mc_pin_copied_arrays(const struct mc_job *part, const struct mc_prefetch *prefetches);

/* When the cut moves, results leave a device for another reason. */
void mc_forget_results(void);

#endif
