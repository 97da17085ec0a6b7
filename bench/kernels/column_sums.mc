// The sum of each column of a matrix in row-major order.
// Usage: column_sums [n] [repeats]
// BENCH: gpu=16384 cpu=2048 power=2
// ARGS: 131 1
// OCLGRIND
#include "../workload.h"

int main(int argc, char **argv)
{
    int n = argument(argc, argv, 1, 16384), repeats = argument(argc, argv, 2, 20);
    float *a = random_floats((size_t)n * n), *sums = malloc(n * sizeof *sums);
    start_timing();
    for (int r = 0; r < repeats; r++) {
#pragma mc parallel for
        for (int j = 0; j < n; j++) {
            float sum = 0;
            for (int i = 0; i < n; i++)
                sum += a[(size_t)i * n + j];
            sums[j] = sum;
        }
    }
    REPORT(sums, n);
}
