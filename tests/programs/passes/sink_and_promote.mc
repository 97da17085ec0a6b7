// With only its outer loop annotated, an i-k-j product still gets a 2D grid, tiles and a register.
// EXPLAIN: the inner loop over 'j' is parallel too, and joins the grid
// EXPLAIN: an element of 'c' stays in a register
// EXPLAIN: from tiles in shared memory
// OCLGRIND
#include "common.h"

static void multiply(int n, int depth)
{
    float *a = FILLED(float, n * depth + 1), *b = FILLED(float, depth * n + 1);
    float *c = FILLED(float, n * n);
#pragma mc parallel for
    for (int i = 0; i < n; i++) {
        for (int j = 0; j < n; j++)
            c[i * n + j] *= 2;
        for (int k = 0; k < depth; k++)
            for (int j = 0; j < n; j++)
                c[i * n + j] += a[i * depth + k] * b[k * n + j];
    }
    SHOW(c, n * n);
}

int main(void)
{
    multiply(53, 19);
    multiply(53, 0);
}
