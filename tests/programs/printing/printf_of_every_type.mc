// A kernel's printf takes each of C's conversions, and more values than one CUDA call can.
#include <stdio.h>

#define EIGHT(x) x, x + 1, x + 2, x + 3, x + 4, x + 5, x + 6, x + 7
#define EIGHT_FORMATS "%d %d %d %d %d %d %d %d%% "

int main(void)
{
#pragma mc parallel for
    for (int i = 0; i < 100; i++)
        if (i == 77) {
            printf("%lld %zu %lu %hhd %hu %c\n", -i * 100000000000LL, sizeof(long) * i, -1UL / i, i * 3,
                   -i, i);
            printf("[%5d] [%-5x] [%08.3f] %.10e %g %s\n", i, i, i / 8.0f, i / 3.0, i * 1e10, "a\"b");
            printf(EIGHT_FORMATS EIGHT_FORMATS EIGHT_FORMATS EIGHT_FORMATS EIGHT_FORMATS "\n",
                   EIGHT(i), EIGHT(2 * i), EIGHT(3 * i), EIGHT(4 * i), EIGHT(5 * i));
            printf("%s", "");
            printf("no values\n");
        }
}
