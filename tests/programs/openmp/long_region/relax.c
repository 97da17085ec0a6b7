#include <stdio.h>

void relax(int n, const double *from, double *to)
{
    double around[3];
    int k;
#pragma omp for
    for (int i = 1; i < n - 1; i++) {
        for (k = 0; k < 3; k++)
            around[k] = from[i + k - 1];
        if (around[1] < 0)
            goto skip;
        to[i] = (around[0] + around[1] + around[2]) / 3;
    skip:;
    }
}

void report(int threads, double total)
{
    printf("%d %g\n", threads > 0, total);
}
