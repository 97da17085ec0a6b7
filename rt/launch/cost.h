/* What a launch may be expected to cost, and whether a small loop is worth a device.
 *
 * The figures come from a model of a typical machine, never from a clock, so a program's loops run
 * in the same places, and round alike, every time. A loop whose work has no bound counts as large:
 * a wasted launch costs little, but a long loop left on the host may cost anything. */
#ifndef RT_LAUNCH_COST_H
#define RT_LAUNCH_COST_H

#include "rt/job/job.h"

/* Its kernels take little longer than their launch does. */
bool mc_is_brief_on_device(const struct mc_launch *launch);

/* Neither MC_DEVICE nor a clause says where it runs, and it is so small that it may be better off
 * where its data is. No device need be opened for it until mc_pays_for_device says so. */
bool mc_is_small(const struct mc_launch *launch);

/* It is small, and over sooner than a team of threads could be gathered. */
bool mc_is_tiny(const struct mc_launch *launch);

/* For a small job whose regions have been found. `lost` is its loop's own, and starts at 0. */
bool mc_pays_for_device(const struct mc_job *job, double *lost);

#endif
