/* The shape of a launch: the threads of a block, the blocks of a grid, and the slices into which an
 * iteration space is cut where one grid cannot hold it. This is arithmetic alone. */
#ifndef RT_LAUNCH_SHAPE_H
#define RT_LAUNCH_SHAPE_H

#include "rt/device/device.h"

/* Slices start at a multiple of this, which keeps their alignment. */
enum { MC_SLICE_UNIT = 16 };

struct mc_shape {
    const struct mc_kernel *kernel;
    const struct mc_choice *choice;
    const struct mc_level *levels; /* The kernel's grid. */
    int level_count;
    long block[3];
    long span[3];     /* The iterations of a block along each axis. */
    long most_blocks; /* For a kernel that strides over its grid; else MC_FAR. */
};

/* Shapes the block of one of a launch's kernels. Returns false if the kernel needs a block that the
 * rule, the clause or the device does not allow, or would leave too much of the device idle. */
bool mc_shape_kernel(struct mc_shape *shape, const struct mc_launch *launch, int kernel,
                     const struct mc_limits *limits, int max_threads);

/* One kernel's last shape on one device, and all that it depended on. It starts zeroed. */
struct mc_last_shape {
    struct mc_shape_key {
        long counts[3], iterations, inner_count, clause[3];
    } key;
    struct mc_shape shape;
    bool fits;
};

/* As mc_shape_kernel, but a loop that repeats with the same sizes is shaped only once. */
bool mc_reshape_kernel(struct mc_last_shape *last, struct mc_shape *shape,
                       const struct mc_launch *launch, int kernel, const struct mc_limits *limits,
                       int max_threads);

static inline const struct mc_level *mc_levels_of(const struct mc_launch *launch, int kernel)
{
    return launch->choices[kernel].levels ? launch->choices[kernel].levels : launch->levels;
}

long mc_span_of(const struct mc_shape *shape, int level); /* A block's iterations along it. */
long mc_count_blocks(const struct mc_shape *shape);       /* That would cover its levels once. */
bool mc_fills_device(const struct mc_shape *shape, const struct mc_limits *limits);

/* The most iterations of each level that one slice may have. */
void mc_slice_counts(const struct mc_shape *shape, const struct mc_limits *limits, long *counts);

/* The grid for a slice with these counts. */
void mc_slice_grid(const struct mc_shape *shape, const struct mc_limits *limits, const long *counts,
                   long grid[3]);

long mc_scratch_bytes(const struct mc_scratch *scratch, long blocks, long threads);

/* The product of the counts, which saturates at MC_FAR. */
long mc_iteration_count(const struct mc_level *levels, int level_count);

static inline long mc_volume(const long sizes[3])
{
    return sizes[0] * sizes[1] * sizes[2];
}

#endif
