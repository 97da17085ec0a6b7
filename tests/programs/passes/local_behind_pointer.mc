// A local array lives across a staged loop, though only a pointer names it there.
// EXPLAIN: from tiles in shared memory
// OCLGRIND
#include "common.h"

int main(void)
{
    int n = 50, depth = 20;
    int *a = FILLED(int, n * depth), *b = FILLED(int, depth * n), *c = FILLED(int, n * n);
#pragma mc parallel for collapse(2)
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            int sums[2] = {i, j}, *sum = sums + c[i * n + j] % 2;
            for (int k = 0; k < depth; k++)
                *sum += a[i * depth + k] * b[k * n + j];
            c[i * n + j] = *sum;
        }
    SHOW(c, n * n);
}
