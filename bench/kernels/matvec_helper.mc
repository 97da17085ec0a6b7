// y = A x with the inner loop in a function.
// Usage: matvec_helper [n] [repeats]
// BENCH: gpu=16384 cpu=4096 power=2 plain=matvec
// ARGS: 517 2
#include "../workload.h"

static float dot(int n, const float *x, const float *y)
{
    float sum = 0;
    for (int j = 0; j < n; j++)
        sum += x[j] * y[j];
    return sum;
}

int main(int argc, char **argv)
{
    int n = argument(argc, argv, 1, 16384), repeats = argument(argc, argv, 2, 10);
    float *a = random_floats((size_t)n * n), *x = random_floats(n), *y = random_floats(n);
    start_timing();
    for (int r = 0; r < repeats; r++) {
#pragma mc parallel for
        for (int i = 0; i < n; i++)
            y[i] = dot(n, a + (size_t)i * n, x);
    }
    REPORT(y, n);
}
