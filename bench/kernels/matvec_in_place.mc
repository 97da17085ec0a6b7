// y += A x, in place, over variable-length array parameters.
// Usage: matvec_in_place [n] [repeats]
// BENCH: gpu=16384 cpu=4096 power=2 plain=matvec
// ARGS: 517 2
#include "../workload.h"

static void multiply(int n, float a[n][n], const float x[n], float y[n])
{
#pragma mc parallel for
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            y[i] += a[i][j] * x[j];
}

int main(int argc, char **argv)
{
    int n = argument(argc, argv, 1, 16384), repeats = argument(argc, argv, 2, 10);
    float *a = random_floats((size_t)n * n), *x = random_floats(n), *y = random_floats(n);
    start_timing();
    for (int r = 0; r < repeats; r++)
        multiply(n, (float(*)[n])a, x, y);
    REPORT(y, n);
}
