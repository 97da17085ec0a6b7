// A product is exact for sizes that no tile divides, sizes below one tile, and an empty inner loop.
// OCLGRIND: --stage=always --shared-mem=2048
#include <stdio.h>
#include <stdlib.h>

static void product(int rows, int cols, int depth)
{
    int pitch = cols + 3; // The padding must survive.
    float *a = malloc((rows * depth + 1) * sizeof *a), *b = malloc((depth * cols + 1) * sizeof *b);
    float *c = malloc(rows * pitch * sizeof *c);
    for (int i = 0; i < rows * depth; i++)
        a[i] = i % 7 - 2;
    for (int i = 0; i < depth * cols; i++)
        b[i] = i % 11 - 4;
    for (int i = 0; i < rows * pitch; i++)
        c[i] = i % 5;
#pragma mc parallel for collapse(2)
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < cols; j++) {
            float sum = 1;
            for (int k = 0; k < depth; k++)
                sum += a[i * depth + k] * b[k * cols + j];
            c[i * pitch + j] = sum + 2 * c[i * pitch + j];
        }
    long total = 0;
    for (int i = 0; i < rows * pitch; i++)
        total += (long)c[i] * (i % 1013 + 1);
    printf("product_%dx%dx%d %ld\n", rows, cols, depth, total);
    free(a), free(b), free(c);
}

int main(void)
{
    product(131, 137, 67);
    product(31, 33, 257);
    product(1, 129, 17);
    product(65, 1, 1);
    product(3, 2, 5001);
    product(40, 50, 0);
    return 0;
}
