// A matrix product, written as in a textbook. Usage: matmul [n]
//
//     mesicc --explain matmul.mc -o matmul    says how the loop is tiled
//     mesicc --emit=out matmul.mc             writes the kernels to out/matmul.cu and .cl
//
// For the test suite:
// ARGS: 67
// ARGS: 300
// OCLGRIND
#include <stdio.h>
#include <stdlib.h>

static void multiply(int n, const float *a, const float *b, float *c)
{
    // collapse(2) makes i and j one grid. Its threads share rows of a and columns of b, so
    // mesicc passes those through shared memory.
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
    int n = argc > 1 ? atoi(argv[1]) : 1000;
    size_t bytes = (size_t)n * n * sizeof(float);
    float *a = malloc(bytes), *b = malloc(bytes), *c = malloc(bytes);
    for (int i = 0; i < n * n; i++) {
        a[i] = i % 7;
        b[i] = i % 5;
    }

    multiply(n, a, b, c);

    // Small whole numbers are exact in float, so the host can check the diagonal.
    int wrong = 0;
    for (int i = 0; i < n; i++) {
        float sum = 0;
        for (int k = 0; k < n; k++)
            sum += a[i * n + k] * b[k * n + i];
        wrong += c[i * n + i] != sum;
    }
    printf("the diagonal of the %d x %d product is %s\n", n, n, wrong ? "WRONG" : "right");
    free(a);
    free(b);
    free(c);
    return wrong != 0;
}
