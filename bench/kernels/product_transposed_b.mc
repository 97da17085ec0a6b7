// A matrix product whose second operand is stored transposed.
// Usage: product_transposed_b [n] [repeats]
// BENCH: gpu=4096 cpu=512 power=3 plain=sgemm
// ARGS: 133 2
#include "../workload.h"

int main(int argc, char **argv)
{
    int n = argument(argc, argv, 1, 4096), repeats = argument(argc, argv, 2, 3);
    size_t count = (size_t)n * n;
    float *a = random_floats(count), *b = random_floats(count), *c = random_floats(count);
    start_timing();
    for (int r = 0; r < repeats; r++) {
#pragma mc parallel for collapse(2)
        for (int i = 0; i < n; i++)
            for (int j = 0; j < n; j++) {
                float sum = 0;
                for (int k = 0; k < n; k++)
                    sum += a[i * n + k] * b[j * n + k];
                c[i * n + j] = sum;
            }
    }
    REPORT(c, count);
}
