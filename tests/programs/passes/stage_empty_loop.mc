// A short loop that makes no pass has no tile.
// FLAGS: --stage=always
#include "common.h"

enum { TAPS = 0 };

int main(void)
{
    int n = 40, *x = FILLED(int, n * n), *y = FILLED(int, n * n);
#pragma mc parallel for collapse(2)
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            int sum = 1;
            for (int k = 0; k < TAPS; k++)
                sum += x[(k * n + j) * n + i];
            y[i * n + j] = sum;
        }
    SHOW(y, n * n);
}
