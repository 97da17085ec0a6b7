/* The bytes that one part of a shared loop may read and write, and the moves that let all parts run
 * at the same time.
 *
 * No two territories write the same bytes. One may seem to read what another writes, since a span
 * has gaps, but iterations are independent, so it does not matter what it finds in those bytes. */
#ifndef RT_SHARE_TERRITORY_H
#define RT_SHARE_TERRITORY_H

#include "rt/job/job.h"

struct mc_territory {
    struct mc_ranges needed;  /* Their contents are used or kept. */
    struct mc_ranges written; /* With those that are only read atomically. */
};

/* Adds what the part touches of one array. A linked array has its table. */
void mc_add_to_territory(struct mc_territory *territory, const struct mc_job *part, int array);
void mc_free_territory(struct mc_territory *territory);

/* These take the part's device, or null for the CPU. Before any part starts, each fetches; then the
 * downloads are flushed; then each takes over. When all have started, each ousts the others. */
void mc_fetch_territory(const struct mc_territory *territory, const struct mc_device *device);
void mc_take_over_territory(const struct mc_territory *territory, const struct mc_device *device);
void mc_oust_from_territory(const struct mc_territory *territory, const struct mc_device *device);

#endif
