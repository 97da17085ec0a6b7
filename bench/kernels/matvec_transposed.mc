// y = A x with A stored transposed.
// Usage: matvec_transposed [n] [repeats]
// BENCH: gpu=16384 cpu=4096 power=2 plain=matvec
// ARGS: 517 2
#include "../workload.h"

int main(int argc, char **argv)
{
    int n = argument(argc, argv, 1, 16384), repeats = argument(argc, argv, 2, 10);
    float *a = random_floats((size_t)n * n), *x = random_floats(n), *y = random_floats(n);
    start_timing();
    for (int r = 0; r < repeats; r++) {
#pragma mc parallel for
        for (int i = 0; i < n; i++) {
            float sum = 0;
            for (int j = 0; j < n; j++)
                sum += a[(size_t)j * n + i] * x[j];
            y[i] = sum;
        }
    }
    REPORT(y, n);
}
