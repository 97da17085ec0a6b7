/* When a kernel with MC_KERNEL_TUNED runs. These need the runtime lock. */
#ifndef RT_TUNE_CHOICE_H
#define RT_TUNE_CHOICE_H

#include "rt/device/device.h"

/* The kernel that the tuner is trying, which goes before all others. */
struct mc_tuning_trial {
    const struct mc_kernel *kernel; /* Null between trials. */
    void *program;                  /* That holds it; null for its loop's own. */
    bool has_run;
    bool arrays_overlap; /* At the latest launch, which then can run no tuned kernel. */
};

extern struct mc_tuning_trial mc_tuning_trial;

/* Before any of the launch's kernels is chosen, if its loop has tunings. It warns, once, if none of
 * them is for a device in use. */
void mc_consult_tunings(const struct mc_launch *launch);

/* Whether the latest launch, or a part of it, may use that kernel of its loop if it suits. */
bool mc_is_eligible(const struct mc_device *device, const struct mc_loop *loop, int kernel);

#endif
