// Two loops have one header but different starts, so lanes would meet on the row.
// OCLGRIND
#include "common.h"

int main(void)
{
    int rows = 300, n = 200, *y = FILLED(int, rows * n);
#pragma mc parallel for
    for (int i = 0; i < rows; i++) {
        int start = 0;
        for (int k = start; k < n; k++)
            y[i * n + k] += k;
        start += 3;
        for (int k = start; k < n; k++)
            y[i * n + k] *= 3;
    }
    SHOW(y, rows * n);
}
