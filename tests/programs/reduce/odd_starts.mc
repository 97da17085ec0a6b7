// A flag that starts as neither 0 nor 1, and a maximum that starts as NaN, end as in the serial loop.
// HOST: only the serial order keeps such a start
#include <math.h>
#include <stdio.h>

enum { N = 1000 };

int main(void)
{
    static float x[N];
    for (int i = 0; i < N; i++)
        x[i] = i % 17;
    int found = -1, all = 5, bits = 6, each[3] = {0, -1, 0};
    float kept = NAN, dropped = NAN, best[2] = {0, NAN};
#pragma mc parallel for reduction(|| : found)
    for (int i = 0; i < N; i++)
        if (x[i] < 0)
            found = 1;
#pragma mc parallel for reduction(&& : all)
    for (int i = 0; i < N; i++)
        if (x[i] < 0)
            all = 0;
#pragma mc parallel for reduction(& : bits)
    for (int i = 0; i < N; i++)
        bits = bits && x[i] >= 0;
#pragma mc parallel for reduction(|| : each)
    for (int i = 0; i < N; i++)
        if (x[i] > 15)
            each[i % 2 * 2] = 1;
#pragma mc parallel for reduction(max : kept, dropped)
    for (int i = 0; i < N; i++) {
        if (x[i] > kept)
            kept = x[i];
        dropped = fmaxf(dropped, x[i]);
    }
#pragma mc parallel for reduction(max : best[0 : 2])
    for (int i = 0; i < N; i++)
        if (x[i] > best[i % 2])
            best[i % 2] = x[i];
    int longest = -1; // Compared as unsigned, it is the largest value.
#pragma mc parallel for reduction(max : longest)
    for (unsigned i = 0; i < N; i++)
        if (i > longest)
            longest = i;
    printf("%d\n", longest);
    printf("%d %d %d %d %d %d\n", found, all, bits, each[0], each[1], each[2]);
    printf("%d %g %g %d\n", !!isnan(kept), dropped, best[0], !!isnan(best[1]));
}
