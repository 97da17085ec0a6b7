/* Why data is copied again and again, for the profile.
 *
 * A copy home is blamed on the guard that is running (mc_blamed, in rt/mc_guard.h). A copy to a
 * device is blamed on the guard that last spoilt the device's copy, if those bytes have been there
 * before. Without a guard, the launch is to blame. All of this needs the runtime lock. */
#ifndef RT_PROFILE_CAUSES_H
#define RT_PROFILE_CAUSES_H

#include "rt/data/mirror.h"
#include "rt/profile/profile.h"

/* The runtime's own kinds of blame. */
#define MC_BY_LAUNCH "l"
#define MC_BY_FREE "f"
#define MC_BY_CHECK "k"

struct mc_cause {
    char *file;
    int line;
    const char *why;
    const char *array; /* Null if it is not known. */
    enum mc_direction direction;
    long times; /* Copies between the same two launches count as one. */
    long bytes;
    long last_launch;
};

typedef MC_LIST(struct mc_cause) mc_cause_list;

/* Those of more than one copy, the costliest first. Call it once. */
mc_cause_list mc_repeated_copies(void);

/* These do nothing unless the program is being profiled. */
void mc_blame_copy(enum mc_direction direction, const struct mc_mirror *mirror,
                   struct mc_span span);
void mc_blame_loss(const struct mc_mirror *mirror); /* Of all or part of the device's copy. */

/* Notes what a job's objects are called, and which of them `record`'s loop writes. */
void mc_name_objects(const struct mc_job *job, struct mc_record *record);
/* As a launch ends, having copied this much in all. */
void mc_blame_rest(enum mc_direction direction, long bytes);

#endif
