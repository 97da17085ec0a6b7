// y = alpha A x + beta y, with size_t indices.
// Usage: matvec_alpha_beta [n] [repeats]
// BENCH: gpu=16384 cpu=4096 power=2 plain=matvec
// ARGS: 517 2
#include "../workload.h"

static void multiply(size_t n, float alpha, const float *a, const float *x, float beta, float *y)
{
#pragma mc parallel for
    for (size_t i = 0; i < n; i++) {
        float sum = 0;
        for (size_t j = 0; j < n; j++)
            sum += a[i * n + j] * x[j];
        y[i] = alpha * sum + beta * y[i];
    }
}

int main(int argc, char **argv)
{
    int n = argument(argc, argv, 1, 16384), repeats = argument(argc, argv, 2, 10);
    float *a = random_floats((size_t)n * n), *x = random_floats(n), *y = random_floats(n);
    start_timing();
    for (int r = 0; r < repeats; r++)
        multiply(n, 1.5f, a, x, 0.5f, y);
    REPORT(y, n);
}
