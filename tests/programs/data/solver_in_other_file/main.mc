// A solver whose steps lie in another file uploads its grids once and downloads one of them once.
// PROFILE: to_device_bytes<=1620000 to_host_bytes<=950000
#include "solver.h"

#include <stdio.h>
#include <stdlib.h>

int main(void)
{
    enum { N = 100000 };
    struct field field = {N, calloc(N, sizeof(double)), calloc(N, sizeof(double))};
    for (int i = 1; i < N - 1; i++)
        field.now[i] = i % 17;
    for (int step = 1; step <= 50; step++) {
        relax(&field);
        if (step % 10 == 0)
            printf("%g %g %g\n", residual(&field), probe(&field, N / 2), mean_of_ends(&field));
    }
    double sum = 0;
    for (int i = 0; i < N; i++)
        sum += field.now[i] * (i % 5);
    printf("%g\n", sum);
}
