// A five-point stencil over variable-length array parameters.
// Usage: stencil_vla [n] [repeats]
// BENCH: gpu=16384 cpu=4096 power=2 plain=jacobi2d
// ARGS: 133 2
#include "../workload.h"

static void relax(int n, float u[n][n], float v[n][n])
{
#pragma mc parallel for collapse(2)
    for (int i = 1; i < n - 1; i++)
        for (int j = 1; j < n - 1; j++)
            v[i][j] = 0.2f * (u[i][j] + u[i][j - 1] + u[i][j + 1] + u[i - 1][j] + u[i + 1][j]);
}

int main(int argc, char **argv)
{
    int n = argument(argc, argv, 1, 16384), repeats = argument(argc, argv, 2, 20);
    size_t count = (size_t)n * n;
    float *u = random_floats(count), *v = calloc(count, sizeof *v);
    start_timing();
    for (int r = 0; r < repeats; r++)
        relax(n, (float(*)[n])u, (float(*)[n])v);
    REPORT(v, count);
}
