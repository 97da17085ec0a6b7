// A spread loop's body is copied, with its labels; the address of a streamed element is in memory.
// EXPLAIN: threads share the inner loop
// OCLGRIND
#include "common.h"

static int place_in(int value, int count)
{
    for (int at = 0; value > 1; at++, value /= 2)
        while (value == count)
            return at;
    return -1;
}

int main(void)
{
    int rows = 70, n = 600, *a = FILLED(int, rows * n + 1), *sums = FILLED(int, rows);
#pragma mc parallel for
    for (int i = 0; i < rows; i++) {
        int sum = 0;
        for (int k = 0; k < n; k++)
            sum += place_in(a[i * n + k], 3);
        sums[i] = sum;
    }
    SHOW(sums, rows);
#pragma mc parallel for
    for (int i = 0; i < rows; i++) {
        int sum = 0;
        for (int k = 0; k < n; k++) {
            const int *here = &a[i * n + k];
            sum += a[i * n + k] * here[1];
        }
        sums[i] = sum;
    }
    SHOW(sums, rows);
}
