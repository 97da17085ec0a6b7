/* A sample: one real launch of a loop on one device, for which settings are ranked. */
#ifndef KERNEL_PLAN_SETTINGS_SAMPLE_H
#define KERNEL_PLAN_SETTINGS_SAMPLE_H

#include "kernel/form/form.h"

struct sample {
    /* The bytes of the loop's first values, and the addresses of its first arrays. */
    const int64_t *values, *pointers;
    int value_count, pointer_count;
    int units; /* Multiprocessors. */
    bool is_gpu;
    bool is_cuda; /* Only CUDA has the matrix unit, and more than the usual shared memory. */
};

/* What an integer or a condition of the form comes to at that launch. `unknown` if it takes more to
 * say, or the sample is null. */
int64_t sampled(const struct sample *sample, const struct form *form, const struct ir_expr *expr,
                int64_t unknown);

#endif
