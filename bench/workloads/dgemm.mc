// C += A B in double precision, accumulated in place. Usage: dgemm [n] [repeats]
// BENCH: gpu=4096 cpu=512 power=3
// ARGS: 67 1
// ARGS: 260 2
// OCLGRIND: --stage=always --shared-mem=2048
#include "../workload.h"

int main(int argc, char **argv)
{
    int n = argument(argc, argv, 1, 4096), repeats = argument(argc, argv, 2, 20);
    size_t count = (size_t)n * n;
    double(*a)[n] = (double(*)[n])random_doubles(count);
    double(*b)[n] = (double(*)[n])random_doubles(count);
    double(*c)[n] = (double(*)[n])random_doubles(count);
    start_timing();
    for (int r = 0; r < repeats; r++) {
#pragma mc parallel for
        for (int i = 0; i < n; i++)
#pragma mc parallel for
            for (int j = 0; j < n; j++)
                for (int k = 0; k < n; k++)
                    c[i][j] += a[i][k] * b[k][j];
    }
    REPORT((double *)c, count);
}
