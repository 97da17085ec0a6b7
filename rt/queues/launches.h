/* A launch as a task of the graph. */
#ifndef RT_QUEUES_LAUNCHES_H
#define RT_QUEUES_LAUNCHES_H

#include "rt/data/buffer.h"
#include "rt/job/job.h"

/* The most uses that a launch has: two for each array, one for each scratch buffer, its failure
 * report, and the device's cores. */
#define MC_USES_OF_LAUNCH(launch) (2 * (launch)->array_count + MC_MAX_SCRATCH + 2)

/* With the uses of the arrays of a job that has been placed. `uses` is the room for them. */
struct mc_task mc_task_of_job(const struct mc_job *job, struct mc_task_use *uses);

void mc_task_uses_all(struct mc_task *task, struct mc_buffer *buffer, bool writes);

#endif
