// Reductions, sections, a small table that stays, and variables that keep their last value.
// MEMORY: 8K
// OCLGRIND
#include "common.h"

enum { ROWS = 30, COLUMNS = 100, N = ROWS * COLUMNS };

int main(void)
{
    int *a = numbers(N, 1), *table = numbers(23, 2), best = 0, last = -1, found = -1;
    long sum = 5;
    double weights[23] = {0.5};
#pragma mc parallel for reduction(+ : sum, weights[0 : 23]) reduction(max : best) lastprivate(last)
    for (int i = 0; i < N; i++) {
        last = table[a[i]] + i;
        sum += last;
        weights[a[i]] += 0.25 * i;
        best = last % 1000 > best ? last % 1000 : best;
    }
    printf("%ld %d %d %.2f %.2f\n", sum, best, last, weights[0], weights[8]);

    // The outer loop runs along rows of memory, and its order decides which match is the last.
#pragma mc parallel for collapse(2) lastprivate(found)
    for (int j = 0; j < COLUMNS; j++)
        for (int i = 0; i < ROWS; i++)
            if (a[i * COLUMNS + j] == 8 && i + j < 100)
                found = i * COLUMNS + j;
    printf("%d\n", found);
}
