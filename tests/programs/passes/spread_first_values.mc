// An accumulator's first value may start its loop, or be a NaN that no comparison replaces.
// EXPLAIN: threads share the inner loop
// OCLGRIND
#include "common.h"

#include <math.h>

int main(void)
{
    int rows = 260, n = 40, *out = FILLED(int, rows);
    float *x = FILLED(float, rows * n);
#pragma mc parallel for
    for (int i = 0; i < rows; i++) {
        int sum = i % 7;
        for (int k = sum; k < n; k++)
            sum += (int)x[i * n + k];
        out[i] = sum;
    }
    SHOW(out, rows);
    x[0] = x[n + 5] = NAN;
#pragma mc parallel for
    for (int i = 0; i < rows; i++) {
        float least = x[i * n] + 1;
        for (int k = 0; k < n; k++)
            if (x[i * n + k] + 1 < least)
                least = x[i * n + k] + 1;
        out[i] = isnan(least) ? -1 : least;
    }
    SHOW(out, rows);
}
