/* The search at one hot spot: trials, and then a final between the best of them and the default. */
#ifndef DRIVER_TUNE_SEARCH_H
#define DRIVER_TUNE_SEARCH_H

#include "driver/tune/results/store.h"
#include "driver/tune/runner.h"

struct search {
    struct runner *runner;
    const struct store *store;
    struct entry *entry; /* With the trials of earlier runs, which are not made again. */
    double deadline;
    struct trial_kernel *kernels; /* One for each of the spot's candidates. */
};

/* Stores the entry as it goes. Returns whether there is a result; the runner says if there was an
 * error. */
bool search_settings(struct search *search);

/* The index of the spot's candidate that has this setting, or -1. */
int candidate_with(const struct search *search, const struct setting *setting);

/* ---- final.c */

/* Chooses the entry's setting. It chooses none that does not beat the default again and again. */
void hold_final(struct search *search);

/* About how long that will take, if every finalist is as slow as the default. */
double seconds_for_final(const struct entry *entry);

#endif
