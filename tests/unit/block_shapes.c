/* Blocks follow the rule, the clause and the device's limits, and each slice fits one grid. */
#include "rt/launch/shape.h"
#include "tests/unit/check.h"

static const struct mc_limits limits = {
    .units = 100, .block = {1024, 1024, 64}, .grid = {0x7fffffff, 65535, 65535}};

/* A loop whose first kernel is under test. Its levels go to x, y and z from the innermost. */
struct example {
    struct mc_kernel kernels[2];
    struct mc_choice choices[2];
    struct mc_level levels[4];
    struct mc_loop loop;
    struct mc_launch launch;
    struct mc_shape shape;
};

static void begin(struct example *e, int level_count, const long *counts)
{
    *e = (struct example){.kernels = {{.span = {1, 1, 1}, .widest_x = 256}}};
    for (int l = 0; l < level_count; l++)
        e->levels[l].count = counts[l];
    for (int axis = 0; axis < 3; axis++)
        e->kernels->axis_level[axis] = mc_max(level_count - 1 - axis, -1);
    e->loop = (struct mc_loop){.kernels = e->kernels, .kernel_count = 2};
    e->launch = (struct mc_launch){
        .loop = &e->loop, .levels = e->levels, .level_count = level_count, .choices = e->choices};
}

static bool shapes(struct example *e, int max_threads)
{
    return mc_shape_kernel(&e->shape, &e->launch, 0, &limits, max_threads);
}

static void check_rule(void)
{
    const long expected[][2] = {{1, 1},       {7, 1},       {8, 1},         {100, 12},
                                {8191, 1023}, {8192, 1024}, {1000000, 1024}};
    struct example e;
    for (int i = 0; i < MC_COUNT(expected); i++) {
        begin(&e, 1, expected[i]);
        CHECK(shapes(&e, 4096) && e.shape.block[0] == expected[i][1]);
        CHECK(mc_volume(e.shape.block) == expected[i][1]);
    }
    CHECK(shapes(&e, 640) && e.shape.block[0] == 640);
    begin(&e, 2, (long[]){1000, 288});
    CHECK(shapes(&e, 1024) && e.shape.block[0] == 96 && e.shape.block[1] == 10);
}

static void check_clause(void)
{
    struct example e;
    begin(&e, 2, (long[]){5, 5});
    e.launch.block[0] = 16;
    e.launch.block[1] = e.launch.block[2] = 8;
    CHECK(shapes(&e, 1024) && e.shape.block[0] == 16 && mc_volume(e.shape.block) == 128);
    CHECK(shapes(&e, 64) && e.shape.block[0] == 16 && e.shape.block[1] == 4);
}

static void check_fixed_blocks(void)
{
    struct example e;
    begin(&e, 1, (long[]){2047});
    e.kernels->block[0] = e.kernels->span[0] = 256;
    CHECK(!shapes(&e, 1024));
    e.levels->count = 2048;
    CHECK(shapes(&e, 1024) && !shapes(&e, 128));
    e.kernels->min_blocks_per_100_units = 9;
    CHECK(!shapes(&e, 1024));

    e.kernels->min_blocks_per_100_units = 0;
    e.levels->count = 10;
    e.kernels->lanes = 32;
    e.choices->inner_count = 1000;
    CHECK(shapes(&e, 1024));
    e.launch.block[0] = 128;
    CHECK(!shapes(&e, 1024));
}

static void check_scratch_budget(void)
{
    struct example e;
    struct mc_scratch scratch = {.bytes_per_thread = 64 << 10};
    begin(&e, 1, (long[]){1L << 40});
    e.kernels->flags = MC_KERNEL_STRIDES;
    e.kernels->blocks_per_unit = 2;
    CHECK(shapes(&e, 1024) && e.shape.most_blocks == 200);
    *e.choices = (struct mc_choice){.scratch = &scratch, .scratch_count = 1};
    CHECK(shapes(&e, 1024) && e.shape.most_blocks == 128 && e.shape.block[0] == 32);
    scratch.bytes_per_thread = 1 << 20;
    CHECK(shapes(&e, 1024) && e.shape.most_blocks == 8 && e.shape.block[0] == 32);
}

static void check_random_grid(void)
{
    struct example e;
    int level_count = (int)pick(2, 4);
    long counts[4], slice[4], grid[3];
    for (int l = 0; l < level_count; l++)
        counts[l] = pick(1, 1L << pick(0, l % 2 ? 33 : 12));
    begin(&e, level_count, counts);
    CHECK(shapes(&e, 1024));
    CHECK(mc_volume(e.shape.block) <=
          mc_max(1, mc_min(mc_iteration_count(e.levels, level_count) / 8, 1024)));
    CHECK(e.shape.block[0] <= mc_min(256, counts[level_count - 1]));
    CHECK(e.shape.block[1] <= counts[level_count - 2]);

    mc_slice_counts(&e.shape, &limits, slice);
    mc_slice_grid(&e.shape, &limits, slice, grid);
    long lengths[3] = {1, 1, 1};
    for (int l = 0; l < level_count; l++) {
        CHECK(slice[l] >= 1 && slice[l] <= counts[l]);
        lengths[mc_min(level_count - 1 - l, 2)] *= slice[l];
    }
    for (int axis = 0; axis < 3; axis++) {
        CHECK(e.shape.block[axis] <= limits.block[axis] && grid[axis] <= limits.grid[axis]);
        CHECK(lengths[axis] <= 1 << 30 &&
              grid[axis] == mc_divide_up(lengths[axis], e.shape.block[axis]));
    }
}

int main(void)
{
    check_rule();
    check_clause();
    check_fixed_blocks();
    check_scratch_budget();
    for (int round = 0; round < 20000; round++)
        check_random_grid();
    return 0;
}
