// Products whose inner loop has another range in each thread are tiled too.
// ARGS: 70
// PROFILE: shared_bytes>=1024
// EXPLAIN: all threads run the inner loop over one range
// EXPLAIN: elements of 'lower'
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    const int n = atoi(argv[argc - 1]);
    float *lower = malloc(n * n * sizeof *lower), *full = malloc(n * n * sizeof *full);
    float *left = calloc(n * n, sizeof *left), *both = calloc(n * n, sizeof *both);
    for (int at = 0; at < n * n; at++)
        lower[at] = (float)(at % 7), full[at] = (float)(at % 5 - 2);
#pragma mc parallel for
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            for (int k = 0; k < i; k++)
                left[i * n + j] += lower[i * n + k] * full[k * n + j];
#pragma mc parallel for collapse(2)
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            float sum = 0;
            for (int k = j; k <= i; k++)
                sum += lower[i * n + k] * full[k * n + j];
            both[i * n + j] = sum;
        }
    long total = 0;
    for (int at = 0; at < n * n; at++)
        total = (total * 3 + (long)left[at] + 2 * (long)both[at]) % 1000003;
    printf("%ld\n", total);
}
