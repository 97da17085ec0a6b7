// A pointer that counts from `first` lies in the array before its own, or exactly at its start.
#include <stdio.h>
#include <stdlib.h>

enum { N = 1000 };
static int pair[2][N];

static void check(int *storage, int first)
{
    int *v = storage - first;
    for (int round = 0; round < 2; round++) {
#pragma mc parallel for
        for (int i = 0; i < N; i++)
            storage[i] += i;
        long sum = 0;
        for (int i = 0; i < N; i++)
            sum += v[first + i * 7 % N]++;
        printf("%ld\n", sum);
    }
}

int main(void)
{
    int *before = calloc(N, sizeof *before), *after = calloc(N, sizeof *after);
    check(after, 100);
    check(after, N + 4);
    check(pair[1], N);
    free(before);
    free(after);
}
