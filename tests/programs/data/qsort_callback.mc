// A comparison function sees keys that a loop computed, although qsort is never handed them.
// SANITIZE
#include <stdio.h>
#include <stdlib.h>

enum { N = 997 };
static int keys[N], order[N], rank[N];

static int by_key(const void *left, const void *right)
{
    int a = keys[*(const int *)left], b = keys[*(const int *)right];
    return (a > b) - (a < b);
}

int main(void)
{
    for (int round = 1; round <= 3; round++) {
#pragma mc parallel for
        for (int i = 0; i < N; i++) {
            keys[i] = (i * (100 * round + 3) + 17) % N; // N is prime, so no two are equal.
            order[i] = N - 1 - i;
        }
        qsort(order, N, sizeof *order, by_key);
#pragma mc parallel for
        for (int i = 0; i < N; i++)
            rank[order[i]] += i;
    }
    long sum = 0;
    for (int i = 0; i < N; i++)
        sum += (long)rank[i] * (i + 1);
    printf("sum %ld\nsmallest %d\n", sum, order[0]);
    return 0;
}
