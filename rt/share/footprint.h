/* The bytes that one part of a shared loop may read and write, and the moves that let all parts run
 * at the same time.
 *
 * No two footprints write the same bytes. One may seem to read what another writes, since a span
 * has gaps, but iterations are independent, so it does not matter what it finds in those bytes. */
#ifndef RT_SHARE_FOOTPRINT_H
#define RT_SHARE_FOOTPRINT_H

#include "rt/job/job.h"

struct mc_footprint {
    struct mc_ranges needed;  /* Their contents are used or kept. */
    struct mc_ranges written; /* With those that are only read atomically. */
};

/* Adds what the part touches of one array. A linked array has its table. */
void mc_add_to_footprint(struct mc_footprint *footprint, const struct mc_job *part, int array);
void mc_free_footprint(struct mc_footprint *footprint);

/* These take the part's device, or null for the CPU. Before any part starts, each fetches what it
 * needs from the other devices; then the downloads are flushed; then each discards what the others
 * hold dirty where it will write. When all have started, each invalidates the others' copies. */
void mc_fetch_footprint(const struct mc_footprint *footprint, const struct mc_device *device);
void mc_discard_other_writes(const struct mc_footprint *footprint, const struct mc_device *device);
void mc_invalidate_other_copies(const struct mc_footprint *footprint,
                                const struct mc_device *device);

#endif
