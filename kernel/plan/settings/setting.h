/* A setting: the numbers of a plan that the tuner varies. It refers to nothing in the compiler, so
 * it can be stored, and it means the same for as long as its loop does. */
#ifndef KERNEL_PLAN_SETTINGS_SETTING_H
#define KERNEL_PLAN_SETTINGS_SETTING_H

#include "support/arena.h"

#include <stdbool.h>

enum method {
    METHOD_DIRECT, /* Threads read device memory. */
    METHOD_STAGED, /* They read tiles in shared memory. */
    METHOD_TENSOR, /* The matrix unit reads those tiles. */
    METHOD_SPREAD, /* Lanes share each iteration's inner loops. */
    METHODS
};

struct setting {
    enum method method;
    bool restructured; /* It runs the form that suits only some sizes (kernel/form/form.h). */
    bool wide;         /* Neighbouring accesses become one. */
    int block[3];      /* Threads, lanes included. */
    int copies[3];     /* Iterations for each thread. */
    int chunk;         /* Of a staged loop; 0 where tiles are loaded once for the whole body. */
    int buffers;       /* Chunks in shared memory at a time; 0 without chunks. */
    int lanes;         /* 0 unless it spreads. */
    /* The most blocks for each multiprocessor, which then stride over the grid. With 0 there are as
     * many as cover it, or as the loop's reductions want. */
    int blocks_per_unit;
};

extern const char *const method_names[METHODS];

int setting_threads(const struct setting *setting);
int setting_copies(const struct setting *setting);
bool same_setting(const struct setting *a, const struct setting *b);

/* As in "staged, block 16x16, 8x8 iterations a thread, 2 chunks of 16". */
const char *describe_setting(struct arena *arena, const struct setting *setting);

#endif
