// An update may convert a minimum or a maximum to a type that cannot hold its identity.
#include <stdio.h>

enum { N = 1000 };

static int smaller(int a, int b)
{
    return a < b ? a : b;
}

int main(void)
{
    static size_t lengths[N];
    static int values[N];
    for (int i = 0; i < N; i++)
        lengths[i] = values[i] = 5 + i * 37 % 101;
    int longest = 0, in_row[4];
    long least = 1000;
    unsigned fewest = 1000;
#pragma mc parallel for reduction(max : longest) reduction(min : least, fewest)
    for (int i = 0; i < N; i++) {
        if (lengths[i] > longest)
            longest = lengths[i];
        least = smaller(least, -values[i]);
        fewest = smaller(fewest, values[i]);
    }
#pragma mc parallel for
    for (int row = 0; row < 4; row++) {
        int best = 0;
        for (int i = 0; i < N / 4; i++)
            if (lengths[row * (N / 4) + i] > best)
                best = lengths[row * (N / 4) + i];
        in_row[row] = best;
    }
    printf("%d %ld %u %d\n", longest, least, fewest, in_row[3]);
}
