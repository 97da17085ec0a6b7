// Uses each kind of device call: data that stays, a reduction, small, large and strided copies,
// independent loops, and an array too large for MC_DEVICE_MEM=8M.
#include <stdio.h>
#include <stdlib.h>

enum { N = 1 << 19, HUGE = 9 << 18, ROW = 1024 };

static void advance(unsigned *values, int n)
{
#pragma mc parallel for
    for (int i = 0; i < n; i++)
        values[i] = 5 * values[i] + i;
}

static unsigned checksum(const unsigned *values, int n, int step)
{
    unsigned sum = 0;
    for (int i = 0; i < n; i += step)
        sum = 31 * sum + values[i];
    return sum;
}

int main(void)
{
    unsigned *a = calloc(N, sizeof *a), *b = calloc(N, sizeof *b), sum = 7;
    advance(a, N);
    advance(b, N);
    advance(a, N);
    for (int row = 0; row < N / ROW; row++)
        a[row * ROW] += row;
#pragma mc parallel for reduction(+ : sum)
    for (int i = 0; i < N; i++)
        sum += a[i] ^ b[i];
    printf("%u %u %u\n", sum, b[77], checksum(a, N, 1));
    free(a);

    unsigned *huge = calloc(HUGE, sizeof *huge);
    advance(huge, HUGE);
    advance(huge, HUGE);
    printf("%u %u\n", checksum(huge, HUGE, 61), checksum(b, N, 1));
    free(huge);
    free(b);
}
