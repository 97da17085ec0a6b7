// Lanes share two inner loops, and the second needs the joined result of the first.
// EXPLAIN: threads share the inner loop of each iteration
// PROFILE: block=[256,1,1]
// OCLGRIND
#include "common.h"

int main(void)
{
    int rows = 37, n = 301, *x = FILLED(int, rows * n), *spread = FILLED(int, rows);
#pragma mc parallel for
    for (int i = 0; i < rows; i++) {
        int sum = 5, most = -1, squares = 0;
        for (int k = 0; k < n; k++) {
            sum += x[i * n + k];
            if (x[i * n + k] * k > most)
                most = x[i * n + k] * k;
        }
        int mean = sum / n;
        for (int k = 0; k < n; k++)
            squares += (x[i * n + k] - mean) * (x[i * n + k] - mean);
        spread[i] += squares + most;
    }
    SHOW(spread, rows);
}
