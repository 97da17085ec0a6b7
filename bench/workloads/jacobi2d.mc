// A five-point stencil whose two grids swap each step. Usage: jacobi2d [n] [steps]
// BENCH: gpu=16384 cpu=4096 power=2
// ARGS: 131 2
// ARGS: 260 2
// OCLGRIND: --stage=always --shared-mem=2048
#include "../workload.h"

static void relax(int n, const float *old, float *new)
{
#pragma mc parallel for collapse(2)
    for (int i = 1; i < n - 1; i++)
        for (int j = 1; j < n - 1; j++)
            new[i * n + j] = 0.2f * (old[i * n + j] + old[i * n + j - 1] + old[i * n + j + 1] +
                                     old[(i - 1) * n + j] + old[(i + 1) * n + j]);
}

int main(int argc, char **argv)
{
    int n = argument(argc, argv, 1, 16384), steps = argument(argc, argv, 2, 20);
    size_t count = (size_t)n * n;
    float *old = random_floats(count), *new = random_floats(count);
    start_timing();
    for (int step = 0; step < steps; step++) {
        relax(n, old, new);
        float *swap = old;
        old = new;
        new = swap;
    }
    REPORT(old, count);
}
