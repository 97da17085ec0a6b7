// An element whose address is used stays in memory.
#include "common.h"

int main(void)
{
    int n = 40000, *x = FILLED(int, n), *y = FILLED(int, n);
#pragma mc parallel for
    for (int i = 0; i < n; i++)
        y[i] = (&x[i] - x) + x[i];
    SHOW(y, n);
}
