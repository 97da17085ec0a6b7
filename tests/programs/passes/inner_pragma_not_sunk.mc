// An inner pragma that reduces into the iteration's own elements, or has a false if clause, does
// not make its passes independent.
// OCLGRIND
#include "common.h"

int main(void)
{
    int rows = 40, n = 100, is_free = 0;
    unsigned *a = FILLED(unsigned, rows * n), *bins = FILLED(unsigned, rows * 8);
#pragma mc parallel for
    for (int i = 0; i < rows; i++) {
        unsigned *own = bins + i * 8;
#pragma mc parallel for reduction(+ : own[0:8])
        for (int k = 0; k < n; k++)
            own[a[i * n + k]]++;
    }
    SHOW(bins, rows * 8);
#pragma mc parallel for
    for (int i = 0; i < rows; i++)
#pragma mc parallel for reduction(+ : bins[i * 8:8])
        for (int k = 0; k < n; k++)
            bins[i * 8 + a[i * n + k]]++;
    SHOW(bins, rows * 8);
#pragma mc parallel for
    for (int i = 0; i < rows; i++)
#pragma mc parallel for if (is_free)
        for (int k = 0; k < n; k++)
            bins[i * 8 + a[i * n + k]] = bins[i * 8 + a[i * n + k]] * 3 + k;
    SHOW(bins, rows * 8);
}
