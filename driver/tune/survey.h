/* A first run of the program, with the default plans, which finds where its time goes. */
#ifndef DRIVER_TUNE_SURVEY_H
#define DRIVER_TUNE_SURVEY_H

#include "driver/tune/subject.h"

/* The launches of one loop in one size class. */
struct hot_spot {
    struct occasion occasion;
    double share; /* Of all time in kernels. */
    /* One of them, from the middle of the run, where the data is most typical. */
    int64_t launch_number;
    struct trial_site site;
};

typedef VEC(struct hot_spot *) hot_spot_list;

/* Finds those worth tuning, in the order of their launch numbers. The program gets `seconds` from
 * its first launch on. False after an error, as when there are none. */
bool survey(struct subject *subject, double seconds, hot_spot_list *spots);

bool is_launch_of(const struct hot_spot *spot, const struct mc_announcement *launch);

#endif
