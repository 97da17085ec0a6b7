#include "rt/launch/shape.h"

#include <string.h>

#include "rt/data/capacity.h"
#include "rt/support/box.h"

enum {
    ITERATIONS_PER_THREAD = 8, /* The block rule: min(n / 8, 1024). */
    MOST_THREADS = 1024,
    WARP = 32,
    /* So that a kernel counts in ints, with room for a block's overshoot. */
    LONGEST_SLICE = 1 << 30,
    SCRATCH_BUDGET = 256 << 20 /* Fewer blocks are started if theirs would take more. */
};

long mc_iteration_count(const struct mc_level *levels, int level_count)
{
    long product = 1;
    for (int l = 0; l < level_count; l++)
        product = mc_product(product, mc_max(levels[l].count, 0));
    return product;
}

long mc_scratch_bytes(const struct mc_scratch *scratch, long blocks, long threads)
{
    long per_thread = scratch->bytes_per_thread < MC_FAR ? (long)scratch->bytes_per_thread : MC_FAR;
    long per_block = scratch->bytes_per_block < MC_FAR ? (long)scratch->bytes_per_block : MC_FAR;
    return mc_product(blocks, per_block + mc_product(per_thread, threads));
}

static int axis_of(const struct mc_shape *shape, int level)
{
    const int *axis_level = shape->kernel->axis_level;
    return axis_level[0] == level ? 0 : axis_level[1] == level ? 1 : 2;
}

long mc_span_of(const struct mc_shape *shape, int level)
{
    return shape->span[axis_of(shape, level)];
}

/* The iterations along each axis: of a slice, or with null counts, of the whole loop. */
static void measure_axes(const struct mc_shape *shape, const long *counts, long lengths[3])
{
    lengths[0] = lengths[1] = lengths[2] = 1;
    for (int l = 0; l < shape->level_count; l++) {
        long *length = &lengths[axis_of(shape, l)];
        *length = mc_product(*length, counts ? counts[l] : shape->levels[l].count);
    }
}

static bool has_axis(const struct mc_shape *shape, int axis)
{
    for (int l = 0; l < shape->level_count; l++)
        if (axis_of(shape, l) == axis)
            return true;
    return false;
}

/* A kernel's own grid may start early, and those iterations are not the loop's. */
static long threads_by_rule(const struct mc_shape *shape, const struct mc_launch *launch)
{
    long n = shape->level_count == launch->level_count
                 ? mc_iteration_count(launch->levels, launch->level_count)
                 : mc_iteration_count(shape->levels, shape->level_count);
    if (shape->kernel->lanes > 1)
        n = mc_product(n, shape->choice->inner_count > 0 ? shape->choice->inner_count
                                                         : shape->kernel->lanes);
    return mc_max(1, mc_min(n / ITERATIONS_PER_THREAD, MOST_THREADS));
}

/* The most whole warps allowed, unless fewer leave far fewer threads idle in the last block. */
static long choose_width(long needed, long most)
{
    if (needed <= most || most < WARP)
        return mc_min(needed, most);
    long best = most - most % WARP;
    for (long width = best - WARP; width >= WARP; width -= WARP)
        if (mc_round_up(needed, width) + needed / 16 < mc_round_up(needed, best))
            best = width;
    return best;
}

/* The fewest threads that cover an axis in as few blocks as `most` would. */
static long choose_depth(long needed, long most)
{
    return mc_divide_up(needed, mc_divide_up(needed, most));
}

static void shape_freely(struct mc_shape *shape, const struct mc_limits *limits, long threads)
{
    const struct mc_kernel *kernel = shape->kernel;
    long needed[3], *block = shape->block;
    measure_axes(shape, NULL, needed);
    for (int axis = 0; axis < 3; axis++)
        needed[axis] = mc_divide_up(needed[axis], mc_max(kernel->span[axis], 1));

    block[0] = mc_min(threads, limits->block[0]);
    block[1] = block[2] = 1;
    if (shape->level_count == 1)
        return;
    if (kernel->widest_x > 0)
        block[0] = mc_min(block[0], kernel->widest_x);
    block[0] = choose_width(needed[0], block[0]);
    block[1] = choose_depth(needed[1], mc_min(threads / block[0], limits->block[1]));
    block[2] = choose_depth(needed[2], mc_min(threads / block[0] / block[1], limits->block[2]));
}

/* Threads along an axis that the kernel does not have would repeat each other's work. */
static void shape_by_clause(struct mc_shape *shape, const struct mc_limits *limits,
                            const long clause[3], long threads)
{
    for (int axis = 0; axis < 3; axis++) {
        long asked = has_axis(shape, axis) ? mc_max(clause[axis], 1) : 1;
        shape->block[axis] = mc_min(mc_min(asked, limits->block[axis]), threads);
        threads /= shape->block[axis];
    }
}

static bool shape_fixed(struct mc_shape *shape, const struct mc_launch *launch,
                        const struct mc_limits *limits, long max_threads)
{
    for (int axis = 0; axis < 3; axis++) {
        shape->block[axis] = mc_max(shape->kernel->block[axis], 1);
        if (shape->block[axis] > limits->block[axis] ||
            (launch->block[0] > 0 && shape->block[axis] != mc_max(launch->block[axis], 1)))
            return false;
    }
    long threads = mc_volume(shape->block);
    return threads <= max_threads &&
           (launch->block[0] > 0 || shape->kernel->flags & MC_KERNEL_TUNED ||
            threads <= threads_by_rule(shape, launch));
}

static long scratch_per_block(const struct mc_shape *shape, long threads)
{
    long bytes = 0;
    for (int i = 0; i < shape->choice->scratch_count; i++)
        bytes = mc_min(bytes + mc_scratch_bytes(&shape->choice->scratch[i], 1, threads), MC_FAR);
    return bytes;
}

static long scratch_budget(void)
{
    return mc_min(SCRATCH_BUDGET, mc_memory_cap() / 4);
}

long mc_count_blocks(const struct mc_shape *shape)
{
    long lengths[3], blocks = 1;
    measure_axes(shape, NULL, lengths);
    for (int axis = 0; axis < 3; axis++)
        blocks = mc_product(blocks, mc_divide_up(lengths[axis], shape->span[axis]));
    return blocks;
}

bool mc_fills_device(const struct mc_shape *shape, const struct mc_limits *limits)
{
    long wanted = (long)shape->kernel->min_blocks_per_100_units * limits->units;
    return wanted == 0 || mc_product(mc_count_blocks(shape), 100) >= wanted;
}

static void aim(struct mc_shape *shape, const struct mc_launch *launch, int index)
{
    shape->kernel = &launch->loop->kernels[index];
    shape->choice = &launch->choices[index];
    shape->levels = mc_levels_of(launch, index);
    shape->level_count = shape->choice->levels ? shape->choice->level_count : launch->level_count;
}

bool mc_shape_kernel(struct mc_shape *shape, const struct mc_launch *launch, int index,
                     const struct mc_limits *limits, int max_threads)
{
    aim(shape, launch, index);
    const struct mc_kernel *kernel = shape->kernel;
    if (mc_iteration_count(shape->levels, shape->level_count) == 0)
        return false;

    bool is_fixed = kernel->block[0] > 0, strides = kernel->flags & MC_KERNEL_STRIDES;
    /* Where scratch memory limits the threads, smaller blocks spread them over all units. */
    while (!is_fixed && strides && max_threads > 1 &&
           scratch_per_block(shape, max_threads) >
               scratch_budget() / (max_threads > WARP && !launch->block[0] ? limits->units : 1))
        max_threads /= 2;
    if (is_fixed && !shape_fixed(shape, launch, limits, max_threads))
        return false;
    if (!is_fixed && launch->block[0] > 0)
        shape_by_clause(shape, limits, launch->block, max_threads);
    else if (!is_fixed)
        shape_freely(shape, limits, mc_min(threads_by_rule(shape, launch), max_threads));
    for (int axis = 0; axis < 3; axis++)
        shape->span[axis] = mc_max(kernel->span[axis], 1) * (is_fixed ? 1 : shape->block[axis]);

    shape->most_blocks = MC_FAR;
    if (strides) {
        long scratch = mc_max(scratch_per_block(shape, mc_volume(shape->block)), 1);
        long useful = mc_max(kernel->blocks_per_unit, 1) * limits->units;
        /* A block that the kernel's limit has cut down is made up for by more of them. */
        if (!is_fixed && launch->block[0] == 0)
            useful *= mc_max(threads_by_rule(shape, launch) / max_threads, 1);
        shape->most_blocks = mc_max(mc_min(useful, scratch_budget() / scratch), 1);
    }
    return index == launch->loop->kernel_count - 1 || mc_fills_device(shape, limits);
}

bool mc_reshape_kernel(struct mc_last_shape *last, struct mc_shape *shape,
                       const struct mc_launch *launch, int index, const struct mc_limits *limits,
                       int max_threads)
{
    *shape = last->shape;
    aim(shape, launch, index);
    if (shape->level_count > 3 || shape->choice->scratch_count > 0)
        return mc_shape_kernel(shape, launch, index, limits, max_threads);
    struct mc_shape_key key = {.iterations =
                                   mc_iteration_count(launch->levels, launch->level_count),
                               .inner_count = shape->choice->inner_count};
    memcpy(key.clause, launch->block, sizeof key.clause);
    for (int l = 0; l < shape->level_count; l++)
        key.counts[l] = shape->levels[l].count;
    if (memcmp(&key, &last->key, sizeof key) != 0) {
        bool fits = mc_shape_kernel(shape, launch, index, limits, max_threads);
        *last = (struct mc_last_shape){key, *shape, fits};
    }
    return last->fits;
}

/* The threads along an axis are kept within an int too. */
static long most_blocks_along(const struct mc_shape *shape, const struct mc_limits *limits,
                              int axis)
{
    return mc_min(limits->grid[axis], 2L * LONGEST_SLICE / shape->block[axis]);
}

static long take_slice(long count, long *room)
{
    long taken = count <= *room          ? count
                 : *room > MC_SLICE_UNIT ? *room - *room % MC_SLICE_UNIT
                                         : *room;
    *room /= taken;
    return taken;
}

void mc_slice_counts(const struct mc_shape *shape, const struct mc_limits *limits, long *counts)
{
    long room[3] = {LONGEST_SLICE, LONGEST_SLICE, LONGEST_SLICE};
    for (int axis = 0; axis < 3 && shape->most_blocks == MC_FAR; axis++)
        room[axis] = mc_min(room[axis], most_blocks_along(shape, limits, axis) * shape->span[axis]);

    /* z's own level goes first, so that the levels folded into z are cut before it. */
    int own = shape->kernel->axis_level[2];
    if (own >= 0)
        counts[own] = take_slice(shape->levels[own].count, &room[2]);
    for (int l = shape->level_count - 1; l >= 0; l--)
        if (l != own)
            counts[l] = take_slice(shape->levels[l].count, &room[axis_of(shape, l)]);
}

void mc_slice_grid(const struct mc_shape *shape, const struct mc_limits *limits, const long *counts,
                   long grid[3])
{
    long lengths[3], left = shape->most_blocks;
    measure_axes(shape, counts, lengths);
    for (int axis = 0; axis < 3; axis++) {
        grid[axis] = mc_divide_up(lengths[axis], shape->span[axis]);
        if (shape->most_blocks != MC_FAR) {
            grid[axis] = mc_min(grid[axis], mc_min(left, limits->grid[axis]));
            left /= grid[axis];
        }
    }
}
