// A matrix product with size_t indices.
// Usage: product_size_t [n] [repeats]
// BENCH: gpu=4096 cpu=512 power=3 plain=sgemm
// ARGS: 133 2
#include "../workload.h"

static void multiply(size_t n, const float *a, const float *b, float *c)
{
#pragma mc parallel for collapse(2)
    for (size_t i = 0; i < n; i++)
        for (size_t j = 0; j < n; j++) {
            float sum = 0;
            for (size_t k = 0; k < n; k++)
                sum += a[i * n + k] * b[k * n + j];
            c[i * n + j] = sum;
        }
}

int main(int argc, char **argv)
{
    int n = argument(argc, argv, 1, 4096), repeats = argument(argc, argv, 2, 3);
    size_t count = (size_t)n * n;
    float *a = random_floats(count), *b = random_floats(count), *c = random_floats(count);
    start_timing();
    for (int r = 0; r < repeats; r++)
        multiply(n, a, b, c);
    REPORT(c, count);
}
