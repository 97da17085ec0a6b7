// Loops whose parts update the same bytes, which several devices must merge.
// SANITIZE
#include <limits.h>
#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 1009, BINS = 13 };

static void reduce_scalars(const int *key)
{
    long sum = 7;
    unsigned char product = 3;
    short least = SHRT_MAX;
    unsigned most = 0, all = ~0U, any = 0, odd = 5;
    float high = -1e9F;
    double low = 1e9, half = 0.25;
    bool every = true, some = false;
#pragma mc parallel for reduction(+ : sum, half) reduction(* : product) reduction(min : least, low) \
    reduction(max : most, high) reduction(& : all) reduction(| : any) reduction(^ : odd)           \
    reduction(&& : every) reduction(|| : some)
    for (int i = 0; i < N; i++) {
        sum += key[i] * 100000000L;
        half += key[i] / 2.0;
        product *= key[i] | 1;
        least = key[i] - 600 < least ? key[i] - 600 : least;
        low = fmin(low, 3.5 + key[i]);
        most = key[i] * 4000000U > most ? key[i] * 4000000U : most;
        high = fmaxf(high, -2.5F - key[i]);
        all &= i == 3 ? ~4U : i == 500 ? ~8U : i == 1000 ? ~16U : ~0U;
        any |= 1U << i / 40;
        odd ^= key[i] * 77U;
        every = every && i != 10;
        some = some || i == 20;
    }
    printf("%ld %d %d %u %u %u %u\n", sum, product, least, most, all, any, odd);
    printf("%g %g %g %d %d\n", high, low, half, every, some);
}

static void count(const int *key)
{
    int bins[BINS + 2] = {-1, 1, [BINS + 1] = -2}, hits = 3, last = 0;
    static struct {
        long weight;
        char name;
    } tallies[BINS] = {[4] = {5, 'e'}};
#pragma mc parallel for reduction(+ : bins[1 : BINS]) lastprivate(last)
    for (int i = N - 1; i >= 0; i--) {
        bins[1 + key[i] % BINS] += i;
        last = key[i] + 1;
#pragma mc atomic
        tallies[key[i] % 7].weight -= i;
        if (key[i] % 3 == 0) {
#pragma mc atomic
            hits++;
        }
    }
    for (int b = 0; b < BINS; b++)
        printf("%d %ld %d\n", bins[b + 1], tallies[b].weight, tallies[b].name);
    printf("%d %d %d %d\n", bins[0], bins[BINS + 1], hits, last);
}

static long checksum(const short *values, int n)
{
    long sum = 0;
    for (int i = 0; i < n; i++)
        sum = (sum * 31 + values[i]) % 1000003;
    return sum;
}

// A scatter, and columns whose elements interleave, which leave other elements alone.
static void scatter(const int *key)
{
    short *out = malloc(3 * N * sizeof *out);
    for (int i = 0; i < 3 * N; i++)
        out[i] = i;
    for (int round = 0; round < 2; round++) {
#pragma mc parallel for
        for (int i = 0; i < N; i++)
            if (i % 5 != round)
                out[3 * key[i]] += i;
#pragma mc parallel for
        for (int column = 0; column < 100; column++)
            for (int row = 1; row < 30; row += 2)
                out[row * 100 + column] += out[(row - 1) * 100 + column] % 7;
    }
    printf("%ld\n", checksum(out, 3 * N));
    free(out);
}

int main(void)
{
    static int key[N];
#pragma mc parallel for
    for (int i = 0; i < N; i++)
        key[i] = (i * 389 + 17) % N;
    reduce_scalars(key);
    count(key);
    scatter(key);
}
