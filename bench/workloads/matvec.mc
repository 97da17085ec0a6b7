// y = A x with A in row-major order. Usage: matvec [n] [repeats]
// BENCH: gpu=16384 cpu=4096 power=2
// ARGS: 131 2
// ARGS: 1031 2
// OCLGRIND: --stage=always --shared-mem=2048
#include "../workload.h"

int main(int argc, char **argv)
{
    int n = argument(argc, argv, 1, 16384), repeats = argument(argc, argv, 2, 20);
    float *a = random_floats((size_t)n * n), *x = random_floats(n), *y = malloc(n * sizeof *y);
    start_timing();
    for (int r = 0; r < repeats; r++) {
#pragma mc parallel for
        for (int i = 0; i < n; i++) {
            float sum = 0;
            for (int j = 0; j < n; j++)
                sum += a[(size_t)i * n + j] * x[j];
            y[i] = sum;
        }
    }
    REPORT(y, n);
}
