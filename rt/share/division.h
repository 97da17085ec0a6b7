/* A launch that has been divided: its parts, with their footprints and their shadows. */
#ifndef RT_SHARE_DIVISION_H
#define RT_SHARE_DIVISION_H

#include "rt/share/cut.h"
#include "rt/share/footprint.h"
#include "rt/share/shadows.h"

struct mc_portion {
    int member;
    struct mc_span counters;
    struct mc_job *job; /* Its device is null for the CPU. */
    struct mc_footprint footprint;
    struct mc_launch launch; /* The job's, with `arrays` in place of the program's. */
    struct mc_array *arrays;
    struct mc_shadow *shadows; /* One for each array; zeroed where there is none. */
};

struct mc_division {
    int level;
    long count;                                 /* Of that level. */
    struct mc_portion portions[MC_MAX_DEVICES]; /* In the order of their members. */
    int portion_count;
    bool *is_merged; /* For each array. */
    struct mc_ranges written;
};

#define MC_EACH_PORTION(portion, division)                  \
    for (struct mc_portion *portion = (division)->portions; \
         portion < (division)->portions + (division)->portion_count; portion++)

/* Returns false, with the reason in `whole`, if the parts could not run side by side. Either way
 * the division must be freed. */
bool mc_divide_job(struct mc_division *division, struct mc_job *whole, const struct mc_cut *cut);
void mc_free_division(struct mc_division *division);

/* Moves all that must move before any part starts, and makes the shadows. */
void mc_prepare_division(struct mc_division *division);

/* Queues the downloads of a portion's shadows. */
void mc_fetch_shadows(const struct mc_portion *portion);

/* Called when the host has run a portion, which then has nothing to merge but a last value. */
void mc_adopt_portion(const struct mc_division *division, struct mc_portion *portion);

/* When all parts have ended, and their shadows have been fetched. */
void mc_merge_division(struct mc_division *division);

#endif
