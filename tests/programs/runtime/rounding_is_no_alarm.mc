// Every loop here rounds differently on a device, and MC_CHECK, which every test also runs under,
// must see why. The program prints only what rounding cannot change.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { N = 3000, MANY = 3000000 };

struct pair {
    char tag;
    double low, high;
};

static struct pair split(double x)
{
    struct pair pair;
    pair.high = x * x + 1e8;
    pair.low = x * x - (pair.high - 1e8);
    return pair;
}

static void sum_many(void)
{
    float *x = malloc(MANY * sizeof *x), tenths = 0, swings = 0, product = 1, bins[3] = {0};
    for (int i = 0; i < MANY; i++)
        x[i] = i % 2 ? 1e6f + i : -1e6f;
#pragma mc parallel for reduction(+ : tenths, swings)
    for (int i = 0; i < MANY; i++) {
        tenths += 0.1f;
        swings += x[i];
    }
#pragma mc parallel for reduction(* : product) reduction(+ : bins[0 : 3])
    for (int i = 0; i < 100 * N; i++) {
        product *= 1 + 1e-7f * (i % 7);
        bins[i % 3] += x[i];
    }
    printf("%d %d %d %d\n", tenths > 0, swings > 0, product > 1, bins[0] != 0);
}

int main(void)
{
    static double x[N], y[N], sums[4];
    static struct pair pairs[N];
    static int counts[N], order[N];
    void *untyped = calloc(N, sizeof(double));
    for (int i = 0; i < N; i++)
        x[i] = 1 + i * 0.001;
    sum_many();

#pragma mc parallel for // Cancellation, kept in a struct, behind a cast, and as bits.
    for (int i = 0; i < N; i++) {
        pairs[i] = split(x[i]);
        ((double *)untyped)[i] = x[i] * x[i] * x[i] - pow(x[i], 3);
    }
#pragma mc parallel for
    for (int i = 0; i < N; i++) {
        double noise = x[i] * 0.1 * 10 - x[i];
        memcpy(&y[i], &noise, sizeof noise);
    }
#pragma mc parallel for // Noise decides a test, an integer, and whether there is a number at all.
    for (int i = 0; i < N; i++) {
        double noise = x[i] * 0.1 - x[i] / 10;
        if (noise > 0)
            counts[i] = 1;
        y[i] = sqrt(noise) + (int)(noise * 1e20);
    }
#pragma mc parallel for // Chaos, and an escape from it.
    for (int i = 0; i < N; i++) {
        double z = x[i] / 5;
        int steps = 0;
        for (; steps < 200 && z < 0.9749; steps++)
            z = 3.9 * z - 3.9 * z * z;
        counts[i] = steps;
    }
#pragma mc parallel for // Chaos with no test, and functions of it.
    for (int i = 0; i < N; i++) {
        double z = x[i];
        for (int k = 0; k < 60; k++)
            z = fmod(z * 7.3 + sin(9 * z), 3);
        y[i] = floor(z * 100) + tan(z) + 1 / (z - 1);
    }
    int taken = 0;
#pragma mc parallel for // The order of atomic updates.
    for (int i = 0; i < N; i++) {
        int place;
#pragma mc atomic capture
        place = taken++;
        order[place] = i;
    }
#pragma mc parallel for
    for (int i = 0; i < N; i++) {
#pragma mc atomic
        sums[i % 3] += i % 2 ? 1e9 * x[i] : -1e9;
    }
    printf("%d %.3f %d %d\n", taken, pairs[7].high - 1e8, counts[0] >= 0, order[0] < N);
}
