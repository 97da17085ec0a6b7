// A five-point stencil of which only the outer loop is annotated.
// Usage: stencil_outer_only [n] [repeats]
// BENCH: gpu=16384 cpu=4096 power=2 plain=jacobi2d
// ARGS: 133 2
#include "../workload.h"

int main(int argc, char **argv)
{
    int n = argument(argc, argv, 1, 16384), repeats = argument(argc, argv, 2, 20);
    size_t count = (size_t)n * n;
    float *u = random_floats(count), *v = calloc(count, sizeof *v);
    start_timing();
    for (int r = 0; r < repeats; r++) {
#pragma mc parallel for
        for (int i = 1; i < n - 1; i++)
            for (int j = 1; j < n - 1; j++)
                v[i * n + j] = 0.2f * (u[i * n + j] + u[i * n + j - 1] + u[i * n + j + 1] +
                                       u[(i - 1) * n + j] + u[(i + 1) * n + j]);
    }
    REPORT(v, count);
}
