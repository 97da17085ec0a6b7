/* What the command line says about how loops become kernels. */
#ifndef KERNEL_OPTIONS_H
#define KERNEL_OPTIONS_H

#include <stdbool.h>
#include <stdint.h>

struct kernel_options {
    int64_t shared_bytes; /* --shared-mem, or -1 for the default. */
    bool stage_always, direct, require_gpu, fast_math;
    bool cpu_only; /* No device target is built, so no kernel and no warning of obstacles. */
    const struct tuning *tuning; /* Or null: see kernel/tuning.h. */
};

#endif
