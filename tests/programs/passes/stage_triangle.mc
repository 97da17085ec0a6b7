// A triangular grid is tiled as its box, and the other half keeps its values.
// EXPLAIN: the grid is the box around the loops' triangle
// PROFILE: shared_bytes>=1
// OCLGRIND
#include "common.h"

static void correlate(int n, int depth)
{
    double *a = FILLED(double, n * depth), *c = FILLED(double, n * n);
#pragma mc parallel for collapse(2)
    for (int i = 0; i < n; i++)
        for (int j = i + 1; j < n; j++) {
            double sum = 0;
            for (int k = 0; k < depth; k++)
                sum += a[i * depth + k] * a[j * depth + k];
            c[i * n + j] = sum;
        }
    SHOW(c, n * n);
}

int main(void)
{
    correlate(70, 21);
}
