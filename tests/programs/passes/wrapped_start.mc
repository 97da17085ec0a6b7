// An unsigned start that has wrapped lies past the limit, so the loop is empty.
// FLAGS: --stage=always
#include "common.h"

static void sum_windows(size_t n, size_t start)
{
    int *x = FILLED(int, n + 40), *y = FILLED(int, n * 40);
#pragma mc parallel for
    for (size_t i = 0; i < n; i++) {
        int sum = 0;
        for (size_t k = i - 20; k < i + 20; k++)
            sum += k & 7;
        y[i] = sum;
    }
    SHOW(y, n * 40);
#pragma mc parallel for
    for (size_t i = 0; i < n; i++)
        for (size_t k = start; k < 39; k++)
            y[i * 40 + (k + 1)] = x[k + 1];
    SHOW(y, n * 40);
}

int main(void)
{
    sum_windows(100, -1);
    sum_windows(100, 0);
}
