// A matrix product whose sizes and pointers lie in structs.
// Usage: product_struct [n] [repeats]
// BENCH: gpu=4096 cpu=512 power=3 plain=sgemm
// ARGS: 133 2
#include "../workload.h"

struct matrix {
    int rows, columns;
    float *values;
};

static void multiply(const struct matrix *a, const struct matrix *b, struct matrix *c)
{
#pragma mc parallel for collapse(2)
    for (int i = 0; i < c->rows; i++)
        for (int j = 0; j < c->columns; j++) {
            float sum = 0;
            for (int k = 0; k < a->columns; k++)
                sum += a->values[i * a->columns + k] * b->values[k * b->columns + j];
            c->values[i * c->columns + j] = sum;
        }
}

int main(int argc, char **argv)
{
    int n = argument(argc, argv, 1, 4096), repeats = argument(argc, argv, 2, 3);
    size_t count = (size_t)n * n;
    struct matrix a = {n, n, random_floats(count)}, b = {n, n, random_floats(count)};
    struct matrix c = {n, n, malloc(count * sizeof(float))};
    start_timing();
    for (int r = 0; r < repeats; r++)
        multiply(&a, &b, &c);
    REPORT(c.values, count);
}
