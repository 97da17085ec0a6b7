// Loops that read and write one array, but never the same element in two iterations, are accepted.
// ARGS: 3
// ARGS: 19
#include <stdio.h>
#include <stdlib.h>

#define MIN(a, b) ((a) < (b) ? (a) : (b))

static int n, *a;

static void report(const char *name)
{
    long sum = 0;
    for (int i = 0; i < n * n + 200; i++) {
        sum += (long)a[i] * (i + 1);
        a[i] = i < n * n && i % (n + 1) == 0 ? 0 : 1 + i * i % 23;
    }
    printf("%s %ld\n", name, sum);
}

int main(int argc, char **argv)
{
    n = argc > 1 ? atoi(argv[1]) : 19;
    a = calloc(n * n + 200, sizeof *a);
    report("start");
    for (int k = 0; k < n; k++)
#pragma mc parallel for collapse(2)
        for (int i = 0; i < n; i++)
            for (int j = 0; j < n; j++)
                a[i * n + j] = MIN(a[i * n + j], a[i * n + k] + a[k * n + j]);
    report("shortest_paths");
    for (int k = 0; k < n; k++)
#pragma mc parallel for collapse(2)
        for (int i = k + 1; i < n; i++)
            for (int j = k + 1; j < n; j++)
                a[i * n + j] = (a[i * n + j] - a[i * n + k] * a[k * n + j]) % 101;
    report("elimination");
    for (int d = 2; d <= 2 * n - 2; d++)
#pragma mc parallel for
        for (int i = d < n ? 1 : d - n + 1; i < MIN(d, n); i++)
            a[i * n + d - i] = (a[(i - 1) * n + d - i] + a[i * n + d - i - 1]) % 97;
    report("wavefront");
    for (int colour = 0; colour < 2; colour++)
#pragma mc parallel for
        for (int i = 1; i < n - 1; i++)
            for (int j = 1 + (i + colour) % 2; j < n - 1; j += 2)
                a[i * n + j] = a[(i - 1) * n + j] + a[(i + 1) * n + j] - a[i * n + j - 1];
    report("red_black");
#pragma mc parallel for
    for (int i = 0; i < n / 2; i++) {
        int kept = a[i];
        a[i] = a[n - 1 - i];
        a[n - 1 - i] = kept;
    }
    report("reversal");
#pragma mc parallel for
    for (int i = 0; i < n; i++)
        for (int j = 0; j < i; j++)
            a[j * n + i] = a[i * n + j];
    report("mirror");
#pragma mc parallel for
    for (int i = 0; i < n; i++)
        a[i + 100] = a[i];
    report("short_copy");
    int small = MIN(n, 3);
#pragma mc parallel for
    for (int i = 0; i < small; i++)
        for (int j = 0; j < small; j++)
            a[3 * i + j] += i - j;
    report("rows_of_three");
#pragma mc parallel for
    for (int i = 1; i < n; i += 2)
        a[i] += a[i - 1] + a[i + 1];
    report("odd_from_even");
#pragma mc parallel for
    for (int i = 0; i < MIN(n, 4); i++)
        a[i + 4] = a[i];
    report("bounded_copy");
#pragma mc parallel for
    for (int i = 60; i < 60 + n; i++)
        a[(i + n) % 64] += i;
    report("ring");
    free(a);
    return 0;
}
