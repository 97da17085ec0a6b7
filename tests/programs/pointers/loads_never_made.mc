// The host reads members before the loop, yet survives those that the loop would never have read.
#include <stdio.h>

enum { N = 100 };

struct level {
    int count, *cells;
    struct level *coarser;
};

static int out[N];

static void add(int n, struct level **levels, int which, int parts, const struct level *extra)
{
#pragma mc parallel for
    for (int i = 0; i < n; i++) {
        out[i] += 1;
        if (extra)
            out[i] += extra->coarser->cells[i % extra->coarser->count];
        if (which >= 0)
            out[i] += levels[which]->cells[i];
        if (parts > 0)
            out[i] += levels[N / parts % 2]->cells[i / parts + N / parts % 2];
    }
}

int main(void)
{
    static int cells[N + 1];
    for (int i = 0; i <= N; i++)
        cells[i] = i * i;
    struct level coarse = {7, cells, NULL}, fine = {N, cells + 1, &coarse};
    struct level *levels[] = {(struct level *)0x7000deadbeef, &coarse, &fine};
    add(0, NULL, 3, 0, NULL);
    add(N, levels + 1, -1, 0, NULL);
    add(N, levels + 1, 1, 3, &fine);
    for (int i = 0; i < N; i++)
        printf("%d\n", out[i]);
}
