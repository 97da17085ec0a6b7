// Built-in atomics and compare-and-swap loops agree with the serial program, on a NaN too.
// OCLGRIND
#include <math.h>
#include <stdio.h>

enum { N = 500 };
static int ints[4] = {0, 1000, -1000, -1};
static unsigned words[2] = {0, 1};
static long longs[4] = {0, 1L << 50, -(1L << 50), 0};
static unsigned long wide_most;
static float singles[3] = {NAN, 0, 1e9f};
static double doubles[2] = {-0.0, 1};
static signed char tinies[5];
static unsigned short halves[3] = {1, 1, 1};
static int seen[N], shared_flag = 9;

int main(void)
{
#pragma mc parallel for
    for (int i = 0; i < N; i++) {
        const int v = i * 37 % 101 - 50;
        const long w = v * 3000000000L;
#pragma mc atomic
        ints[0] += 3000000000L + i;
#pragma mc atomic compare
        ints[1] = v < ints[1] ? v : ints[1];
#pragma mc atomic compare
        if (ints[2] < v) { ints[2] = v; }
#pragma mc atomic
        ints[3] &= ~(1 << i % 20);
#pragma mc atomic
        words[0] -= i;
#pragma mc atomic
        words[1] = 7 - words[1];
#pragma mc atomic
        longs[0] -= w;
#pragma mc atomic compare
        if (longs[1] > w) { longs[1] = w; }
#pragma mc atomic compare
        if (longs[2] < w) { longs[2] = w; }
#pragma mc atomic
        longs[3] ^= w;
#pragma mc atomic compare
        if (wide_most < (unsigned long)w) { wide_most = (unsigned long)w; }
#pragma mc atomic
        singles[0] *= 2;
#pragma mc atomic
        singles[1] -= 0.5;
#pragma mc atomic compare
        if (singles[2] > (float)v) { singles[2] = (float)v; }
#pragma mc atomic
        doubles[0] += v;
#pragma mc atomic write
        doubles[1] = 2.5;
#pragma mc atomic
        tinies[i % 5] -= 3;
#pragma mc atomic
        halves[i % 3] *= 3;
#pragma mc atomic read
        seen[i] = shared_flag;
    }
    printf("%d %d %d %d %u %u\n", ints[0], ints[1], ints[2], ints[3], words[0], words[1]);
    printf("%ld %ld %ld %ld %lu\n", longs[0], longs[1], longs[2], longs[3], wide_most);
    printf("%d %.1f %.1f %.1f %.1f\n", !!isnan(singles[0]), singles[1], singles[2], doubles[0], doubles[1]);
    printf("%d %d %d %d %d\n", tinies[0], tinies[4], halves[0], halves[2], seen[N - 1]);
}
