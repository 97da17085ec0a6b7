// Narrow factors of a double sum lie in tiles whose rows stay aligned for wide copies.
// EXPLAIN: on the matrix unit
// DEVICES: cuda
#include "common.h"

int main(void)
{
    int n = 1600, depth = 96;
    unsigned char *a = FILLED(unsigned char, n * depth);
    short *b = FILLED(short, depth * n);
    double *c = FILLED(double, n * n);
#pragma mc parallel for collapse(2)
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            double sum = 0;
            for (int k = 0; k < depth; k++)
                sum += (double)a[i * depth + k] * (double)b[k * n + j];
            c[i * n + j] = sum;
        }
    SHOW(c, n * n);
}
