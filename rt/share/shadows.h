/* Shadows: an accelerator's own copy of an array that other parts of the loop update too.
 *
 * A shadow is host memory of libmc's, which the part's job names in the array's stead, so it moves
 * and streams like any other. The CPU's part works on the array itself. When all parts have ended,
 * the shadows are merged into it, as the array's `merge` says (rt/mc_rt.h). */
#ifndef RT_SHARE_SHADOWS_H
#define RT_SHARE_SHADOWS_H

#include "rt/job/job.h"

struct mc_shadow {
    struct mc_merge merge;
    struct mc_span home; /* What it stands for. */
    char *block, *bytes;
    char *original; /* For MC_MERGE_CHANGES: what it held at first. */
};

/* Why the array can have no shadows, to follow its name in a sentence; or null. */
const char *mc_why_no_shadow(const struct mc_job *whole, int array);

/* The array's bytes must be home. `arrays` is the part's own table, which is changed too. */
void mc_make_shadow(struct mc_shadow *shadow, struct mc_job *part, struct mc_array *arrays,
                    int array);

static inline struct mc_span mc_shadow_span(const struct mc_shadow *shadow)
{
    return mc_shift(shadow->home, mc_address(shadow->bytes) - shadow->home.low);
}

/* Both must be home. */
void mc_merge_shadow(const struct mc_shadow *shadow);
void mc_free_shadow(struct mc_shadow *shadow);

#endif
