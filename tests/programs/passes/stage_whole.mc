// A short filter's window fits in shared memory at once, halo and all.
// FLAGS: --stage=always
// EXPLAIN: of 'x', with its halo, whole
// PROFILE: shared_bytes>=1
// OCLGRIND
#include "common.h"

int main(void)
{
    int n = 3001;
    float *x = FILLED(float, n + 8), *taps = FILLED(float, 9), *y = FILLED(float, n);
#pragma mc parallel for
    for (int i = 0; i < n; i++) {
        float sum = 0;
        for (int k = 0; k < 9; k++)
            sum += x[i + 8 - k] * taps[k];
        y[i] = sum;
    }
    SHOW(y, n);
}
