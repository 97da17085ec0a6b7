// A loop that takes its index apart with / and % is split into levels, where the width divides it.
// ARGS: 37 0
// ARGS: 37 5
// EXPLAIN: become levels of the grid
// EXPLAIN: swapped in chunks
// OCLGRIND
#include "common.h"

int main(int argc, char **argv)
{
    int n = argc > 2 ? atoi(argv[1]) : 1, left_out = argc > 2 ? atoi(argv[2]) : 0, last = -1;
    int *a = FILLED(int, n * n), *c = FILLED(int, n * n);
    int *b = FILLED(int, n * n), *u = FILLED(int, 3 * n * n), *v = FILLED(int, 3 * n * n);
#pragma mc parallel for
    for (int t = 0; t < n * n - left_out; t++) {
        int i = t / n, j = t - i * n, sum = 0;
        for (int k = 0; k < n; k++)
            sum += a[i * n + k] * b[k * n + j];
        c[t] = sum;
    }
    SHOW(c, n * n);
#pragma mc parallel for
    for (int t = 0; t < 3 * n * n - left_out; t++) {
        int z = t / (n * n), y = t / n % n, x = t % n;
        last = t;
        v[(z * n + x) * n + y] = u[t] + a[y * n + x] + z;
    }
    SHOW(v, 3 * n * n);
    printf("%d\n", last);
    return 0;
}
