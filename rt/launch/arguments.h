/* A kernel's arguments, in the order that rt/mc_rt.h gives. */
#ifndef RT_LAUNCH_ARGUMENTS_H
#define RT_LAUNCH_ARGUMENTS_H

#include "rt/launch/dispatch.h"

/* The numbers that a slice's arguments point to. */
struct mc_level_values {
    long wide_first;
    int narrow_first, count;
};

/* It starts empty, and its user gives it its room. */
struct mc_arguments {
    struct mc_argument *items;
    int count;
    struct mc_level_values *levels;
    struct mc_span *bounds; /* For each array. */
};

int mc_most_arguments(const struct mc_run *run); /* With the two of a combine kernel. */

/* These take a run whose job and workspace have their places on the device. */
void mc_add_arguments(struct mc_arguments *list, const struct mc_run *run);
bool mc_arguments_fit(const struct mc_run *run);

#endif
