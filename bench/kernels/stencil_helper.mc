// A five-point stencil whose body is in a function.
// Usage: stencil_helper [n] [repeats]
// BENCH: gpu=16384 cpu=4096 power=2 plain=jacobi2d
// ARGS: 133 2
#include "../workload.h"

static float average(const float *centre, int width)
{
    return 0.2f * (centre[0] + centre[-1] + centre[1] + centre[-width] + centre[width]);
}

int main(int argc, char **argv)
{
    int n = argument(argc, argv, 1, 16384), repeats = argument(argc, argv, 2, 20);
    size_t count = (size_t)n * n;
    float *u = random_floats(count), *v = calloc(count, sizeof *v);
    start_timing();
    for (int r = 0; r < repeats; r++) {
#pragma mc parallel for collapse(2)
        for (int i = 1; i < n - 1; i++)
            for (int j = 1; j < n - 1; j++)
                v[i * n + j] = average(&u[i * n + j], n);
    }
    REPORT(v, count);
}
