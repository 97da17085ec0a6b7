/* Two loops with hand-written launch sites, whose kernels run on the mock of the CUDA driver. */
#ifndef TESTS_UNIT_MOCK_LOOPS_H
#define TESTS_UNIT_MOCK_LOOPS_H

#include <stdlib.h>

#include "rt/profile/profile.h"
#include "tests/unit/check.h"
#include "tests/unit/mock/libcuda.h"

#define PARAMETER(type, index) (*(type *)parameters[index])

/* What the next launches say of their work, and how many kernels the device has really run. */
static double mock_operations;
static long mock_runs;

static inline void mix(long n, unsigned *out, long out_step, const unsigned *in, long in_step)
{
    for (long i = 0; i < n; i++)
        out[i * out_step] = 3 * in[i * in_step] + (unsigned)i;
}

static inline void mix_rows(long n, unsigned **out, unsigned **in, long width)
{
    for (long i = 0; i < n; i++)
        if (out[i] && in[i])
            mix(width, out[i], 1, in[i], 1);
}

/* The kernels run backwards, so that a dependence shows. */
static inline void mix_kernel(void **parameters)
{
    mock_runs++;
    unsigned *out = PARAMETER(unsigned *, 2), *in = PARAMETER(unsigned *, 3);
    for (long first = PARAMETER(int, 0), i = first + PARAMETER(int, 1) - 1; i >= first; i--)
        out[i * PARAMETER(long, 4)] = 3 * in[i * PARAMETER(long, 5)] + (unsigned)i;
}

static inline void mix_rows_kernel(void **parameters)
{
    for (long first = PARAMETER(int, 0), i = first + PARAMETER(int, 1) - 1; i >= first; i--) {
        long out = PARAMETER(long *, 5)[i], in = PARAMETER(long *, 7)[i];
        if (out && in)
            mix(PARAMETER(long, 8), (unsigned *)(PARAMETER(char *, 4) + out), 1,
                (unsigned *)(PARAMETER(char *, 6) + in), 1);
    }
}

static const struct mock_kernel mock_kernels[] = {
    {"mix", mix_kernel, "448888"}, {"mix_rows", mix_rows_kernel, "448888888"}, {0}};
static struct mc_module mock_module = {.cuda_fatbin = mock_kernels};

#define MOCK_LOOP(kernel)                                                                         \
    static const struct mc_kernel kernels[] = {{.name = (kernel), .axis_level = {0, -1, -1}}};    \
    static struct mc_loop loop = {__FILE__, __LINE__, .module = &mock_module, .kernels = kernels, \
                                  .kernel_count = 1}

#define MOCK_LAUNCH(n)                                                                         \
    {                                                                                          \
        .loop = &loop, .levels = &(struct mc_level){0, 1, n, sizeof(int)}, .level_count = 1,   \
        .arrays = arrays, .array_count = MC_COUNT(arrays), .accesses = accesses,               \
        .access_count = MC_COUNT(accesses), .values = values, .value_count = MC_COUNT(values), \
        .operations = mock_operations, .choices = &(struct mc_choice)                          \
        {                                                                                      \
            .suits = 1                                                                         \
        }                                                                                      \
    }

/* These return whether any of the loop ran on a device. `how` is MC_EXACT, MC_UNBOUNDED or 0. */
static inline bool launch_mix(long n, unsigned *out, long out_step, const unsigned *in,
                              long in_step, unsigned how)
{
    MOCK_LOOP("mix");
    const struct mc_array arrays[] = {
        {.name = "out", .pointer = out, .merge = {MC_MERGE_CHANGES, 4}},
        {.name = "in", .pointer = in}};
    const struct mc_access accesses[] = {
        {0, MC_WRITE | how, .size = 4, .level_strides = (long[]){4 * out_step}},
        {1, MC_READ | how, .size = 4, .level_strides = (long[]){4 * in_step}}};
    const struct mc_value values[] = {MC_VALUE(long, out_step), MC_VALUE(long, in_step)};
    struct mc_launch launch = MOCK_LAUNCH(n);
    long on_host = 0;
    for (int threads = mc_launch(&launch); threads; threads = mc_host_finished(&launch)) {
        const struct mc_share share = mc_share_of(&launch, 0, n);
        for (long i = share.mc_skipped; i < share.mc_skipped + share.mc_length; i++)
            out[i * out_step] = 3 * in[i * in_step] + (unsigned)i;
        on_host += share.mc_length;
    }
    return on_host < n;
}

static inline bool launch_mix_rows(long n, unsigned **out, unsigned **in, long width)
{
    MOCK_LOOP("mix_rows");
    const struct mc_array arrays[] = {
        {.name = "out", .pointer = out},
        {.name = "in", .pointer = in},
        {.name = "out[]", .flags = MC_ARRAY_LINKED, .parent = 0, .slot_stride = 8},
        {.name = "in[]", .flags = MC_ARRAY_LINKED, .parent = 1, .slot_stride = 8}};
    const struct mc_access accesses[] = {
        {0, MC_READ | MC_EXACT, .size = 8, .level_strides = (long[]){8}},
        {1, MC_READ | MC_EXACT, .size = 8, .level_strides = (long[]){8}},
        {2, MC_WRITE, .size = 4 * width},
        {3, MC_READ, .size = 4 * width}};
    const struct mc_value values[] = {MC_VALUE(long, width)};
    struct mc_launch launch = MOCK_LAUNCH(n);
    long on_host = 0;
    for (int threads = mc_launch(&launch); threads; threads = mc_host_finished(&launch)) {
        const struct mc_share share = mc_share_of(&launch, 0, n);
        mix_rows(share.mc_length, out + share.mc_skipped, in + share.mc_skipped, width);
        on_host += share.mc_length;
    }
    return on_host < n;
}

static inline void use_mock_device(void)
{
    CHECK(setenv("MC_DEVICE", "cuda", 1) == 0);
}

#endif
