// Lanes load a row ahead, and its values pick the elements of a reduced section.
// EXPLAIN: threads share the inner loop
// OCLGRIND
#include "common.h"

int main(void)
{
    int rows = 70, n = 600, *key = FILLED(int, rows * n), counts[8] = {0};
    double weights[8] = {0};
#pragma mc parallel for reduction(+ : counts[0:8], weights[0:8])
    for (int i = 0; i < rows; i++)
        for (int k = 0; k < n; k++) {
            counts[key[i * n + k]]++;
            weights[key[i * n + k]] += k;
        }
    SHOW(counts, 8);
    SHOW(weights, 8);
}
