// Length modifiers, flags and a choice of strings print as they do on the host.
#include <stdio.h>

enum { DEBUG = 0 };

static int advance(int *counter) { return ++*counter; }

int main(void)
{
    int out[40];
#pragma mc parallel for
    for (int i = 0; i < 40; i++) {
        out[i] = i;
        if (DEBUG)
            fprintf(stderr, "no device can do this\n");
        if (i != 17)
            continue;
        printf("%5d|%-4u|%03x|%hhd|%hu|%c|100%%\n", -i, i, i, i * 10, -i, 'a' + i);
        printf("%ld %llu %zu %#lx\n", -(1L << 40), 1ULL << 63, sizeof out, 255L << 33);
        printf("%.3f %10.2e %g %lf\n", i / 8.0f, i * 1e5, 0.5, 2.0);
        printf("%s and %s\n", i % 2 ? "odd" : "even", __func__);
        printf("%d %d\n", advance(&out[i]), advance(&out[i]));
        printf("%s\n", i > 9 ? "high" : advance(&out[i]) ? "low" : "lowest");
        puts("50% done");
        putchar('\n');
    }
    printf("%d %d\n", out[17], out[39]);
}
