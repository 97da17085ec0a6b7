/* Bundles: arrays that share bytes which the loop writes must share them on the device too, and so
 * travel together. Most bundles are one array. */
#ifndef RT_STREAM_BUNDLE_H
#define RT_STREAM_BUNDLE_H

#include "rt/job/job.h"

/* There is one for each array. `leader` and `has_formula` are that array's own; the other members
 * describe the whole bundle, and are set only in its leader's. */
struct mc_bundle {
    int leader;     /* The first of its arrays. */
    bool is_shared; /* It has more than one. */
    bool is_uncut;  /* It cannot be cut. */
    bool is_written;
    bool spares_gaps; /* Bytes that the loop does not write may be someone else's. */
    bool has_formula; /* This array has one that is worth following. */
};

/* Fills in a bundle for each array, and brings home the arrays that formulas read. With
 * `has_other_writers`, another thread or device may be writing in the gaps of the job's spans. */
void mc_find_bundles(const struct mc_job *job, bool arrays_overlap, bool has_other_writers,
                     struct mc_bundle *bundles);

/* Whether pieces that differ along that level need different parts of the bundle. */
bool mc_bundle_moves(const struct mc_job *job, const struct mc_bundle *bundles, int leader,
                     int level);

#endif
