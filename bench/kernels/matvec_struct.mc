// y = A x with the sizes and pointer of A in a struct.
// Usage: matvec_struct [n] [repeats]
// BENCH: gpu=16384 cpu=4096 power=2 plain=matvec
// ARGS: 517 2
#include "../workload.h"

struct matrix {
    int rows, columns;
    float *values;
};

static void multiply(const struct matrix *a, const float *x, float *y)
{
#pragma mc parallel for
    for (int i = 0; i < a->rows; i++) {
        float sum = 0;
        for (int j = 0; j < a->columns; j++)
            sum += a->values[(size_t)i * a->columns + j] * x[j];
        y[i] = sum;
    }
}

int main(int argc, char **argv)
{
    int n = argument(argc, argv, 1, 16384), repeats = argument(argc, argv, 2, 10);
    struct matrix a = {n, n, random_floats((size_t)n * n)};
    float *x = random_floats(n), *y = malloc(n * sizeof *y);
    start_timing();
    for (int r = 0; r < repeats; r++)
        multiply(&a, x, y);
    REPORT(y, n);
}
