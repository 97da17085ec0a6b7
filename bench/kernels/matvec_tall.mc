// y = A x for a tall A, with the elements of a square one of side n.
// Usage: matvec_tall [n] [repeats]
// BENCH: gpu=16384 cpu=4096 power=2 plain=matvec
// ARGS: 517 2
#include "../workload.h"

int main(int argc, char **argv)
{
    int n = argument(argc, argv, 1, 16384), repeats = argument(argc, argv, 2, 10);
    int rows = 128 * n, columns = n / 128;
    float *a = random_floats((size_t)rows * columns), *x = random_floats(columns);
    float *y = malloc(rows * sizeof *y);
    start_timing();
    for (int r = 0; r < repeats; r++) {
#pragma mc parallel for
        for (int i = 0; i < rows; i++) {
            float sum = 0;
            for (int j = 0; j < columns; j++)
                sum += a[(size_t)i * columns + j] * x[j];
            y[i] = sum;
        }
    }
    REPORT(y, rows);
}
