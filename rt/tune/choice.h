/* When a kernel with MC_KERNEL_TUNED runs. These need the runtime lock. */
#ifndef RT_TUNE_CHOICE_H
#define RT_TUNE_CHOICE_H

#include "rt/device/device.h"

/* The kernel that the tuner is trying, which goes before all others. */
struct mc_trial {
    const struct mc_kernel *kernel; /* Null between trials. */
    void *program;                  /* That holds it; null for its loop's own. */
    bool has_run;
};

extern struct mc_trial mc_trial;

/* Whether the launch may use that kernel of its loop, if it suits. */
bool mc_is_eligible(const struct mc_device *device, const struct mc_launch *launch, int kernel);

/* Warns, once, if the loop was tuned, but for none of the devices in use. */
void mc_warn_of_other_device(const struct mc_loop *loop);

#endif
