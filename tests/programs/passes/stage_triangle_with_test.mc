// A block that reaches into a triangle ends with tests that differ between its threads.
// FLAGS: --stage=always
// EXPLAIN: the grid is the box around the loops' triangle
// PROFILE: shared_bytes>=1
#include "common.h"

static void update(int n)
{
    double *x = FILLED(double, 31 * n), *c = FILLED(double, n * n);
    int *wanted = FILLED(int, n * n);
#pragma mc parallel for collapse(2)
    for (int i = 0; i < n; i++)
        for (int j = 0; j <= i; j++)
            if (wanted[i * n + j] > 3) {
                c[i * n + j] *= 2;
                for (int k = 0; k < 31; k++)
                    c[i * n + j] += x[k * n + i] * x[k * n + j];
            }
    SHOW(c, n * n);
}

int main(void)
{
    update(139);
}
