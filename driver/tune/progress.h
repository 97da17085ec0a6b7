/* What the tuner says while it works, on standard error: a bar on a terminal; elsewhere a line now
 * and then, as a log wants. */
#ifndef DRIVER_TUNE_PROGRESS_H
#define DRIVER_TUNE_PROGRESS_H

#include "driver/tune/results/records.h"

struct progress {
    double shown_at, shown_best;
};

/* `done` is the share of this entry's search, from 0 to 1. */
void show_progress(struct progress *progress, const struct entry *entry, double done);
void clear_progress(void);

/* The result, for standard output. */
const char *describe_entry(struct arena *arena, const struct entry *entry);

#endif
