// Iterations that a test excludes may not run along where they would overrun a local array.
// EXPLAIN: swapped in chunks
// OCLGRIND
#include "common.h"

static void multiply(int n, int depth)
{
    int *a = FILLED(int, n * depth), *b = FILLED(int, depth * n), *c = FILLED(int, n * n);
#pragma mc parallel for collapse(2)
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            if (depth <= 4) {
                int terms[4];
                for (int k = 0; k < depth; k++)
                    terms[k] = a[i * depth + k] * b[k * n + j];
                c[i * n + j] = terms[0] - terms[depth - 1];
            } else {
                c[i * n + j]++;
            }
    SHOW(c, n * n);
}

int main(void)
{
    multiply(50, 40);
    multiply(50, 3);
}
