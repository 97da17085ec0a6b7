// C = A B in single precision. Usage: sgemm [n] [repeats]
// BENCH: gpu=4096 cpu=512 power=3
// ARGS: 67 1
// ARGS: 260 2
// OCLGRIND: --stage=always --shared-mem=2048
#include "../workload.h"

static void multiply(int n, const float *a, const float *b, float *c)
{
#pragma mc parallel for collapse(2)
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            float sum = 0;
            for (int k = 0; k < n; k++)
                sum += a[i * n + k] * b[k * n + j];
            c[i * n + j] = sum;
        }
}

int main(int argc, char **argv)
{
    int n = argument(argc, argv, 1, 4096), repeats = argument(argc, argv, 2, 20);
    size_t count = (size_t)n * n;
    float *a = random_floats(count), *b = random_floats(count), *c = malloc(count * sizeof *c);
    start_timing();
    for (int r = 0; r < repeats; r++)
        multiply(n, a, b, c);
    REPORT(c, count);
}
