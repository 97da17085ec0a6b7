// A product of a tall matrix and a small one, with the work of a square one of side n.
// Usage: product_tall [n] [repeats]
// BENCH: gpu=4096 cpu=512 power=3 plain=sgemm
// ARGS: 133 2
#include "../workload.h"

int main(int argc, char **argv)
{
    int n = argument(argc, argv, 1, 4096), repeats = argument(argc, argv, 2, 3);
    int rows = 64 * n, columns = n / 16, depth = n / 4;
    size_t count = (size_t)rows * columns;
    float *a = random_floats((size_t)rows * depth), *b = random_floats((size_t)depth * columns);
    float *c = malloc(count * sizeof *c);
    start_timing();
    for (int r = 0; r < repeats; r++) {
#pragma mc parallel for collapse(2)
        for (int i = 0; i < rows; i++)
            for (int j = 0; j < columns; j++) {
                float sum = 0;
                for (int k = 0; k < depth; k++)
                    sum += a[i * depth + k] * b[k * columns + j];
                c[i * columns + j] = sum;
            }
    }
    REPORT(c, count);
}
