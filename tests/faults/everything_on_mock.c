/* As everything.mc, for the mock of the CUDA driver. */
#include <stdio.h>

#include "tests/unit/mock_loops.h"

enum { N = 1 << 19, HUGE = 9 << 18, ROW = 1024 };

static void add_up(void **parameters)
{
    const unsigned *values = PARAMETER(unsigned *, 3) + PARAMETER(int, 0);
    unsigned *part = PARAMETER(unsigned *, 4);
    *part = 0;
    for (int i = 0; i < PARAMETER(int, 1); i++)
        *part += values[i];
}

static void combine(void **parameters)
{
    *PARAMETER(unsigned *, 2) += *PARAMETER(unsigned *, 4);
}

static unsigned total(const unsigned *values, long n)
{
    static const struct mock_kernel code[] = {
        {"add_up", add_up, "44888"}, {"combine", combine, "4488844"}, {0}};
    static struct mc_module module = {.cuda_fatbin = code};
    static const struct mc_kernel kernel = {"add_up", "combine", .axis_level = {0, -1, -1}};
    static struct mc_loop loop = {__FILE__, __LINE__, .module = &module, .kernels = &kernel,
                                  .kernel_count = 1};
    unsigned sum = 7;
    const struct mc_array arrays[] = {{"sum", &sum, MC_ARRAY_VARIABLE, .extent = &sum,
                                       .extent_bytes = sizeof sum,
                                       .merge = {MC_MERGE_SUM, sizeof sum}},
                                      {.name = "values", .pointer = values}};
    const struct mc_access accesses[] = {
        {0, MC_READ | MC_WRITE | MC_ATOMIC | MC_EXACT, .size = 4},
        {1, MC_READ | MC_EXACT, .size = 4, .level_strides = (long[]){4}}};
    const struct mc_choice choice = {
        .suits = 1, .scratch = &(struct mc_scratch){.bytes_per_block = 4}, .scratch_count = 1};
    struct mc_launch launch = {.loop = &loop,
                               .levels = &(struct mc_level){0, 1, n, sizeof(int)},
                               .arrays = arrays,
                               .accesses = accesses,
                               .choices = &choice,
                               .level_count = 1,
                               .array_count = MC_COUNT(arrays),
                               .access_count = MC_COUNT(accesses)};
    for (int threads = mc_launch(&launch); threads; threads = mc_host_finished(&launch)) {
        const struct mc_share share = mc_share_of(&launch, 0, n);
        for (long i = 0; i < share.mc_length; i++)
            sum += values[share.mc_skipped + i];
    }
    return sum;
}

static void advance(unsigned *values, long n)
{
    launch_mix(n, values, 1, values, 1, MC_EXACT);
}

static unsigned checksum(const unsigned *values, long n, long step)
{
    unsigned sum = 0;
    mc_read(values, 4 * n);
    for (long i = 0; i < n; i += step)
        sum = 31 * sum + values[i];
    return sum;
}

int main(void)
{
    unsigned *a = calloc(N, sizeof *a), *b = calloc(N, sizeof *b);
    advance(a, N);
    advance(b, N);
    advance(a, N);
    mc_write_box(a, 4, 4 * ROW, N / ROW);
    for (long row = 0; row < N / ROW; row++)
        a[row * ROW] += row;
    unsigned sum = total(a, N), sample = MC_LOAD(b[77]);
    printf("%u %u %u\n", sum, sample, checksum(a, N, 1));
    free(a);

    unsigned *huge = calloc(HUGE, sizeof *huge);
    advance(huge, HUGE);
    advance(huge, HUGE);
    printf("%u %u\n", checksum(huge, HUGE, 61), checksum(b, N, 1));
    free(huge);
    free(b);
}
