// An inner loop that fills a row and its mirror column joins the grid, and sums in a register.
// ARGS: 53
// EXPLAIN: joins the grid
// EXPLAIN: stays in a register
// EXPLAIN: swapped in chunks
// OCLGRIND
#include "common.h"

int main(int argc, char **argv)
{
    int n = argc > 1 ? atoi(argv[1]) : 1, samples = n - 12;
    int *data = FILLED(int, samples * n), *moments = FILLED(int, n * n);
#pragma mc parallel for
    for (int i = 0; i < n; i++)
        for (int j = i; j < n; j++) {
            moments[i * n + j] = 0;
            for (int k = 0; k < samples; k++)
                moments[i * n + j] += data[k * n + i] * data[k * n + j];
            moments[i * n + j] /= 3;
            moments[j * n + i] = moments[i * n + j];
        }
    SHOW(moments, n * n);
    return 0;
}
