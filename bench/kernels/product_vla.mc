// A matrix product over variable-length array parameters.
// Usage: product_vla [n] [repeats]
// BENCH: gpu=4096 cpu=512 power=3 plain=sgemm
// ARGS: 133 2
#include "../workload.h"

static void multiply(int n, float a[n][n], float b[n][n], float c[n][n])
{
#pragma mc parallel for collapse(2)
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            float sum = 0;
            for (int k = 0; k < n; k++)
                sum += a[i][k] * b[k][j];
            c[i][j] = sum;
        }
}

int main(int argc, char **argv)
{
    int n = argument(argc, argv, 1, 4096), repeats = argument(argc, argv, 2, 3);
    size_t count = (size_t)n * n;
    float *a = random_floats(count), *b = random_floats(count), *c = random_floats(count);
    start_timing();
    for (int r = 0; r < repeats; r++)
        multiply(n, (float(*)[n])a, (float(*)[n])b, (float(*)[n])c);
    REPORT(c, count);
}
