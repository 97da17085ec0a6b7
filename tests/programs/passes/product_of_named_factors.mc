// Factors that the body names first still go to the matrix unit.
// EXPLAIN: on the matrix unit
// DEVICES: cuda
#include "common.h"

int main(void)
{
    int n = 777, depth = 301;
    double *a = FILLED(double, n * depth), *c = FILLED(double, n * n);
    double *b = FILLED(double, n * depth);
#pragma mc parallel for
    for (int i = 0; i < n; i++)
        for (int k = 0; k < depth; k++) {
            double scaled = 2 * a[i * depth + k];
            for (int j = 0; j < n; j++)
                c[i * n + j] -= scaled * b[k * n + j];
        }
    SHOW(c, n * n);
    return 0;
}
