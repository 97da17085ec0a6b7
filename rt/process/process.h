/* The life of the process: its forks and its end. */
#ifndef RT_PROCESS_PROCESS_H
#define RT_PROCESS_PROCESS_H

#include "rt/support/base.h"

/* Why the device can no longer be used, or null. */
const char *mc_why_device_is_gone(void);

/* Whether this is a child forked after a loop ran, where OpenMP's threads no longer exist. */
bool mc_is_forked(void);

/* Whether the executable's own code names `fork`. */
bool mc_program_may_fork(void);

/* Called at each launch, once the device has been chosen. */
void mc_loop_started(void);

#endif
