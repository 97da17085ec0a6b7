// A five-point stencil on a tall grid, with the points of a square one of side n.
// Usage: stencil_tall [n] [repeats]
// BENCH: gpu=16384 cpu=4096 power=2 plain=jacobi2d
// ARGS: 133 2
#include "../workload.h"

int main(int argc, char **argv)
{
    int n = argument(argc, argv, 1, 16384), repeats = argument(argc, argv, 2, 20);
    int h = 32 * n, w = n / 32;
    size_t count = (size_t)h * w;
    float *u = random_floats(count), *v = calloc(count, sizeof *v);
    start_timing();
    for (int r = 0; r < repeats; r++) {
#pragma mc parallel for collapse(2)
        for (int i = 1; i < h - 1; i++)
            for (int j = 1; j < w - 1; j++)
                v[i * w + j] = 0.2f * (u[i * w + j] + u[i * w + j - 1] + u[i * w + j + 1] +
                                       u[(i - 1) * w + j] + u[(i + 1) * w + j]);
    }
    REPORT(v, count);
}
