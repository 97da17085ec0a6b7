// Host reads and writes through swapped, stored and disguised pointers meet the newest data.
// SANITIZE
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 2001 };
static struct { int *cell; } probe;

static void nudge(void *place) { *(int *)place += 500; }

int main(void)
{
    int *now = calloc(N, sizeof *now), *next = calloc(N, sizeof *next);
    uintptr_t disguised = (uintptr_t)(next + 1500);
    probe.cell = now + 1000;
    long watched = 0;
    for (int step = 0; step < 9; step++) {
#pragma mc parallel for
        for (int i = 0; i < N; i++)
            now[i] += (i + step) % 7;
#pragma mc parallel for
        for (int i = 1; i < N - 1; i++)
            next[i] = (now[i - 1] + 2 * now[i] + 3 * now[i + 1]) % 1013;
        int *old = now;
        now = next;
        next = old;
        watched = watched * 3 + *probe.cell;
        if (step % 3 == 1)
            nudge((void *)disguised);
        now[0] = now[N - 2];
    }
    long sum = 0;
    for (const int *p = now; p < now + N; p++)
        sum += *p * (p - now + 1);
    printf("watched %ld\nsum %ld\n", watched, sum);
    return 0;
}
