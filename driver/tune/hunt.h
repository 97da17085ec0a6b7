/* The search at one hot spot: trials, and then a final between the best of them and the default. */
#ifndef DRIVER_TUNE_HUNT_H
#define DRIVER_TUNE_HUNT_H

#include "driver/tune/rig.h"
#include "driver/tune/store.h"

struct hunt {
    struct rig *rig;
    const struct store *store;
    struct entry *entry; /* With the trials of earlier runs, which are not made again. */
    double deadline;
    struct contender *contenders; /* One for each of the spot's candidates. */
};

/* Stores the entry as it goes. Returns whether there is a result; the rig says if there was an
 * error. */
bool hunt_settings(struct hunt *hunt);

/* The index of the spot's candidate that has this setting, or -1. */
int candidate_with(const struct hunt *hunt, const struct setting *setting);

/* ---- final.c */

/* Chooses the entry's setting. It chooses none that does not beat the default again and again. */
void hold_final(struct hunt *hunt);

#endif
