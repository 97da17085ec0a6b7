/* Notices which results the host always fetches before they are written again. The deputy brings
 * those home at once, while the CPU is still at work on its part; a guard would do it afterwards.
 */
#ifndef RT_SHARE_HABITS_H
#define RT_SHARE_HABITS_H

#include "rt/job/job.h"

/* One for each array of a loop. It starts zeroed. */
struct mc_habit {
    int fetches; /* In a row. */
    int lesson;  /* Once results come home unasked, only a new lesson can show that to be waste. */
};

/* Before a part starts. `habits` are its loop's. */
void mc_observe_habits(const struct mc_job *part, struct mc_habit *habits, int lesson);

/* After it has started: queues the downloads. */
void mc_follow_habits(const struct mc_job *part, const struct mc_habit *habits);

/* For a part that is busy copying at each launch: pins the arrays that travel, so that their copies
 * take no cores from the CPU's part. Returns whether all of them are pinned by now. */
bool mc_pin_travellers(const struct mc_job *part, const struct mc_habit *habits);

/* When the cut moves, results leave a device for another reason. */
void mc_forget_results(void);

#endif
