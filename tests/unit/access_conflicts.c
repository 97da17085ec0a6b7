/* The overlap test agrees with brute force on small boxes, and settles the usual large ones. */
#include <string.h>

#include "rt/job/conflict.h"
#include "tests/unit/check.h"

enum { LEVELS = 3, SPACE = 4096, NOBODY = 0, SEVERAL = -1 };

struct random_access {
    struct mc_access access;
    long strides[LEVELS];
    struct mc_extent inner;
};

static void randomize(struct random_access *made, long unit)
{
    for (int l = 0; l < LEVELS; l++)
        made->strides[l] = pick(-12, 12) * unit;
    made->inner = (struct mc_extent){pick(-5, 5) * unit, pick(1, 3)};
    made->access = (struct mc_access){.offset = pick(-9, 9),
                                      .size = pick(1, unit),
                                      .level_strides = made->strides,
                                      .inner = &made->inner,
                                      .inner_count = (int)pick(0, 1)};
}

/* Marks each byte with the iteration that touches it, counting from 1. */
static void mark(int *owners, const struct mc_level *levels, const struct mc_access *access,
                 long base)
{
    memset(owners, 0, SPACE * sizeof *owners);
    for (int n = 0; n < levels[0].count * levels[1].count * levels[2].count; n++) {
        long start = SPACE / 2 + base + access->offset;
        for (long l = 0, rest = n; l < LEVELS; rest /= levels[l++].count)
            start += access->level_strides[l] * (rest % levels[l].count);
        for (long k = 0; k < (access->inner_count ? access->inner->count : 1); k++)
            for (long b = 0; b < access->size; b++) {
                int *owner = &owners[start + k * access->inner->stride + b];
                *owner = *owner == NOBODY || *owner == n + 1 ? n + 1 : SEVERAL;
            }
    }
}

static enum mc_conflict by_brute_force(const struct mc_level *levels, const struct mc_access *a,
                                       const struct mc_access *b, long distance)
{
    static int first[SPACE], second[SPACE];
    mark(first, levels, a, 0);
    mark(second, levels, b, distance);
    enum mc_conflict worst = MC_APART;
    for (int i = 0; i < SPACE; i++) {
        if (first[i] == NOBODY || second[i] == NOBODY)
            continue;
        if (first[i] != second[i] || first[i] == SEVERAL)
            return MC_ACROSS_ITERATIONS;
        worst = MC_WITHIN_ITERATIONS;
    }
    return worst;
}

static void check_small_boxes(void)
{
    int seen[MC_ACROSS_ITERATIONS + 1] = {0};
    for (int round = 0; round < 30000; round++) {
        struct mc_level levels[LEVELS];
        for (int l = 0; l < LEVELS; l++)
            levels[l] = (struct mc_level){.count = pick(0, 2) ? pick(1, 7) : 1};
        struct random_access a, b;
        long unit = 1L << pick(0, 2), distance = pick(-20, 20);
        randomize(&a, unit);
        randomize(&b, unit);
        if (round % 3 == 0)
            memcpy(b.strides, a.strides, sizeof a.strides);
        enum mc_conflict conflict =
            mc_compare_accesses(levels, LEVELS, &a.access, &b.access, distance);
        CHECK(conflict == by_brute_force(levels, &a.access, &b.access, distance));
        seen[conflict]++;
    }
    CHECK(seen[MC_APART] > 300 && seen[MC_WITHIN_ITERATIONS] > 300 &&
          seen[MC_ACROSS_ITERATIONS] > 300);
}

/* Two accesses to doubles in a grid of rows x columns iterations. Numbers count elements. */
static enum mc_conflict compare(long rows, long columns, const long a[2], const long b[2],
                                long distance)
{
    const struct mc_level levels[] = {{.count = rows}, {.count = columns}};
    const struct mc_access first = {.size = 8, .level_strides = (long[]){8 * a[0], 8 * a[1]}};
    const struct mc_access second = {.size = 8, .level_strides = (long[]){8 * b[0], 8 * b[1]}};
    return mc_compare_accesses(levels, 2, &first, &second, 8 * distance);
}

static void check_large_boxes(void)
{
    enum { N = 100003, HALF = N / 2 };
    const long plain[] = {N, 1}, transposed[] = {1, N}, alternate[] = {N + 1, 2};
    const long pivot_row[] = {0, 1}, pivot_column[] = {N, 0}, mirrored[] = {N, -1};
    CHECK(compare(N, N, plain, plain, 0) == MC_WITHIN_ITERATIONS);
    CHECK(compare(N, N, plain, plain, 1) == MC_ACROSS_ITERATIONS);
    CHECK(compare(N, HALF, plain, plain, HALF) == MC_APART);
    CHECK(compare(N, HALF, alternate, alternate, 1) == MC_APART);
    CHECK(compare(N, N, plain, transposed, 0) == MC_ACROSS_ITERATIONS);
    CHECK(compare(HALF, HALF, plain, transposed, HALF) == MC_APART);
    CHECK(compare(N - 1, N - 1, plain, pivot_row, -N) == MC_APART);
    CHECK(compare(N - 1, N - 1, plain, pivot_column, -1) == MC_APART);
    CHECK(compare(N, HALF + 1, plain, mirrored, N - 1) == MC_WITHIN_ITERATIONS);
}

int main(void)
{
    check_small_boxes();
    check_large_boxes();
    return 0;
}
