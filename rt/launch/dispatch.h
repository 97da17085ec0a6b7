/* Runs a job on its device: picks a kernel, and starts it for each slice. */
#ifndef RT_LAUNCH_DISPATCH_H
#define RT_LAUNCH_DISPATCH_H

#include "rt/job/job.h"
#include "rt/launch/shape.h"
#include "rt/profile/profile.h"

/* A loop's kernels as one device knows them. Zeroed until it is first dispatched. */
struct mc_functions {
    struct mc_loaded_kernel *kernels;
};

/* Streams the job if its data does not fit. Returns false, having run nothing, if the device cannot
 * take it. Otherwise it counts the launch in `*record`. */
bool mc_dispatch_job(struct mc_job *job, bool arrays_overlap, struct mc_functions *functions,
                     struct mc_record **record);

/* ---- Its steps, which streaming takes too */

/* One kernel of a job, on its way to the device. The caller sets the first three members. */
struct mc_run {
    const struct mc_job *job;
    bool arrays_overlap;
    struct mc_functions *functions;
    struct mc_loaded_kernel *loaded;
    struct mc_shape shape;
    struct mc_record *record;
    int queue;
};

/* Makes that kernel the run's, and shapes it. False if it does not suit the job or the device. */
bool mc_try_kernel(struct mc_run *run, int index);

/* Gives `job`, which is all or part of the run's and takes its place, room on the device, and sends
 * what is missing. MC_MISSING if there is no room, and MC_FAILED, with the job's reason, if nothing
 * can help. */
enum mc_status mc_begin_run(struct mc_run *run, struct mc_job *job, struct mc_record **record);
void mc_start_slices(const struct mc_run *run); /* Over the shape's levels. */
void mc_end_run(const struct mc_run *run);

#endif
