/* The device memory that a kernel needs besides its job's data. */
#ifndef RT_LAUNCH_WORKSPACE_H
#define RT_LAUNCH_WORKSPACE_H

#include "rt/data/buffer.h"
#include "rt/launch/dispatch.h"

/* All of a device's launches use the same, so those that need it run in order. */
struct mc_workspace {
    struct mc_buffer *scratches[MC_MAX_SCRATCH], *failure;
    struct mc_buffer *nothing; /* Stands for an array that is not null, but is not touched. */
};

struct mc_workspace *mc_workspace_of(const struct mc_run *run);

long mc_workspace_bytes(const struct mc_run *run); /* The most that the run's kernel may need. */
bool mc_reserve_workspace(const struct mc_run *run);
void mc_release_workspace(const struct mc_device *device);

#endif
