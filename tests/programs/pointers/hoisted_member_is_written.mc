// A member or a global that the loop changes through an alias has its serial value throughout.
// HOST: the loop writes what the host read for it
#include <stdio.h>

enum { N = 64 };

struct samples {
    int head[N / 2], gain, tail[N / 2 - 1];
};

static int bias = 3;

static void scale(int *all, const struct samples *s)
{
#pragma mc parallel for
    for (int i = 0; i < N; i++)
        all[i] = (all[i] + 1) * s->gain;
}

static void shift(int *one, int *out)
{
#pragma mc parallel for
    for (int i = 0; i < N; i++) {
        if (i == N / 2)
            *one = 100;
        out[i] += bias;
    }
}

int main(void)
{
    union {
        struct samples s;
        int all[N];
    } u = {.s.gain = 2};
    scale(u.all, &u.s);
    shift(&bias, u.all);
    for (int i = 0; i < N; i++)
        printf("%d\n", u.all[i]);
}
