// An update may convert a minimum or a maximum to a type that cannot hold its identity.
#include <limits.h>
#include <math.h>
#include <stdio.h>

enum { N = 1000 };

static int smaller(int a, int b)
{
    return a < b ? a : b;
}

// Nearly every thread sees only infinities, and the greatest integer would round up and overflow.
static void through_floating_point(void)
{
    enum { MANY = 300000 };
    static float x[MANY];
    for (int i = 0; i < MANY; i++)
        x[i] = i < 2 ? 70 - i : INFINITY;
    int small = 5, from_top = INT_MAX, untouched = INT_MAX, most = INT_MIN;
    unsigned chosen = 100;
    long wide = LONG_MAX;
    unsigned long widest = ULONG_MAX;
#pragma mc parallel for reduction(min : small, from_top, untouched, chosen, wide, widest) reduction(max : most)
    for (int i = 0; i < MANY; i++) {
        small = fminf(small, x[i]);
        from_top = fminf(x[i], from_top);
        if (x[i] < 0)
            untouched = fminf(untouched, x[i]);
        chosen = x[i] < chosen ? x[i] : chosen;
        wide = fmin(wide, x[i]);
        widest = fminf(widest, x[i]);
        most = fmaxf(most, -x[i]);
    }
    printf("%d %d %d %u %ld %lu %d\n", small, from_top, untouched, chosen, wide, widest, most);
}

int main(void)
{
    through_floating_point();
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
