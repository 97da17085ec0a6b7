// Long loops on different streams still see each other's results, and take turns with scratch.
#include <stdio.h>
#include <stdlib.h>

enum { N = 300000, ARRAYS = 5, BINS = 16 };

static void stir(unsigned *out, const unsigned *in, int n)
{
#pragma mc parallel for
    for (int i = 0; i < n; i++) {
        unsigned x = in[i] + out[i];
        while (x % 4 != 1)
            x = 5 * x + 3;
        out[i] = x / 4 + i;
    }
}

static void tally(unsigned *bins, const unsigned *in)
{
#pragma mc parallel for reduction(+ : bins[0 : BINS])
    for (int i = 0; i < N; i++) {
        unsigned x = in[i];
        while (x >= BINS)
            x /= 3;
        bins[x]++;
    }
}

int main(void)
{
    unsigned *data[ARRAYS], *bins[ARRAYS], seed = 1, seen = 0;
    for (int a = 0; a < ARRAYS; a++) {
        data[a] = calloc(N, sizeof **data);
        bins[a] = calloc(BINS, sizeof **bins);
    }
    for (int turn = 0; turn < 60; turn++) {
        seed = seed * 1103515245 + 12345;
        int to = seed / 256 % ARRAYS, from = seed / 4096 % ARRAYS, half = turn % 2 * N / 2;
        stir(data[to] + half, data[from] + half, N / 2);
        tally(bins[turn % ARRAYS], data[from]);
        if (turn % 7 == 0)
            seen += data[from][turn]++;
        if (turn % 19 == 0) {
            free(data[from]);
            data[from] = calloc(N, sizeof **data);
        }
    }
    for (int a = 0; a < ARRAYS; a++)
        printf("%u %u %u %u\n", seen, data[a][9], data[a][N - 1], bins[a][7]);
}
