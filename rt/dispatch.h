/* Runs a job on its device: picks a kernel, and starts it for each slice. */
#ifndef RT_DISPATCH_H
#define RT_DISPATCH_H

#include "rt/job.h"
#include "rt/profile.h"

/* A loop's kernels as one device knows them. Zeroed until it is first dispatched. */
struct mc_functions {
    struct mc_loaded_kernel *kernels;
};

/* Returns false, having run nothing, if the device cannot take the job. Otherwise it counts the
 * launch in `*record`. */
bool mc_dispatch(struct mc_job *job, bool arrays_overlap, struct mc_functions *functions,
                 struct mc_record **record);

#endif
