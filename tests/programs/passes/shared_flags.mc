// Many iterations test one flag, and one sets it. The others must not store back what they read.
#include "common.h"

int main(void)
{
    int rows = 4000, n = 64, *a = FILLED(int, rows * n), *found = calloc(n + 1, sizeof *found);
    for (int k = 0; k < n; k++)
        a[(61 * k + 5) * n + k] = 99;
#pragma mc parallel for
    for (int i = 0; i < rows; i++)
        for (int k = 0; k < 12; k++)
            if (!found[n] && a[i * n + k] == 99)
                found[n] = 1;
#pragma mc parallel for collapse(2)
    for (int i = 0; i < rows; i++)
        for (int k = 0; k < n; k++)
            if (!found[k] && a[i * n + k] == 99)
                found[k] = 1;
    SHOW(found, n + 1);
}
