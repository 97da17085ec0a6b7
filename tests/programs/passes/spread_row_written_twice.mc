// Two spread loops touch one row, so each element must stay with one lane in both.
// EXPLAIN: threads share the inner loop
// OCLGRIND
#include "common.h"

int main(void)
{
    int rows = 70, n = 1024;
    float *x = FILLED(float, rows * n), *y = FILLED(float, rows * n);
#pragma mc parallel for
    for (int i = 0; i < rows; i++) {
        float sum = 0;
        for (int k = 0; k < n; k++) {
            y[i * n + k] = 2 * x[i * n + k];
            sum += y[i * n + k];
        }
        for (int k = 0; k < n; k++)
            y[i * n + k] += sum;
    }
    SHOW(y, rows * n);
}
