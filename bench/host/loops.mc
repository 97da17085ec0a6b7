// Host loops of several shapes. Each is timed while a device holds the results of another array.
// Prints nanoseconds for one trip: the least of many tries.
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

#include "grid.h"

enum { SIDE = 1000, N = SIDE * SIDE, TRIES = 15 };

#define LOOP __attribute__((noinline)) static void

LOOP plain(int n, double *x, double *y)
{
    for (int i = 0; i < n; i++)
        y[i] = 0.5 * x[i] + y[i];
}

LOOP gather(int n, double *x, double *y)
{
    for (int i = 0; i < n; i++)
        y[i] = x[(int)x[i]];
}

LOOP call_mc(int n, double *x, double *y)
{
    for (int i = 0; i < n; i++)
        y[i] = element(x, i);
}

LOOP call_c(int n, double *x, double *y)
{
    for (int i = 0; i < n; i++)
        y[i] = shifted(x[i]);
}

LOOP call_mc_under_test(int n, double *x, double *y)
{
    for (int i = 0; i < n; i++)
        if (x[i] >= 0)
            y[i] = element(x, i);
}

LOOP call_c_under_test(int n, double *x, double *y)
{
    for (int i = 0; i < n; i++)
        if (x[i] >= 0)
            y[i] = shifted(x[i]);
}

LOOP call_never_made(int n, double *x, double *y)
{
    for (int i = 0; i < n; i++) {
        if (x[i] < 0)
            fail("negative");
        y[i] = x[i];
    }
}

LOOP call_mc_in_while(int n, double *x, double *y)
{
    while (n-- > 0)
        y[n] = element(x, n);
}

LOOP call_c_in_while(int n, double *x, double *y)
{
    while (n-- > 0)
        y[n] = shifted(x[n]);
}

static void scale_one(const double *x, double *y, int i)
{
    y[i] = scaled(x[i]);
}

LOOP call_mc_by_helper(int n, double *x, double *y)
{
    for (int i = 0; i < n; i++)
        scale_one(x, y, i);
}

static void shift_one(const double *x, double *y, int i)
{
    if (x[i] >= 0)
        y[i] = shifted(x[i]);
}

LOOP call_c_by_helper(int n, double *x, double *y)
{
    for (int i = 0; i < n; i++)
        shift_one(x, y, i);
}

LOOP array_in_struct(int n, double *x, double *y)
{
    struct grid from = {SIDE, x}, to = {SIDE, y};
    for (int i = 0; i < n / SIDE; i++)
        for (int j = 0; j < SIDE; j++)
            set_cell(&to, i, j, cell(&from, i, j));
}

LOOP array_in_global(int n, double *x, double *y)
{
    set_weights(x);
    for (int i = 0; i < n; i++)
        y[i] = weight(i);
}

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return 1e9 * (double)time.tv_sec + (double)time.tv_nsec;
}

#define TIME(loop)                                \
    do {                                          \
        double least = 1e30;                      \
        for (int try = 0; try < TRIES; try++) {   \
            fill(kept, try);                      \
            double start = now();                 \
            loop(n, x, y);                        \
            double spent = now() - start;         \
            least = spent < least ? spent : least; \
        }                                         \
        printf(#loop " %g\n", least / n);         \
    } while (0)

static void fill(double *values, double value)
{
#pragma mc parallel for
    for (int i = 0; i < SIDE; i++)
        values[i] = value;
}

int main(int argc, char **argv)
{
    const int n = argc > 1 ? atoi(argv[1]) : N;
    double *x = calloc(n, sizeof *x), *y = calloc(n, sizeof *y), *kept = calloc(SIDE, sizeof *kept);
    for (int i = 0; i < n; i++)
        x[i] = i % 7;
    TIME(plain);
    TIME(gather);
    TIME(call_never_made);
    TIME(call_mc);
    TIME(call_mc_under_test);
    TIME(call_mc_in_while);
    TIME(call_mc_by_helper);
    TIME(array_in_struct);
    TIME(array_in_global);
    TIME(call_c);
    TIME(call_c_under_test);
    TIME(call_c_in_while);
    TIME(call_c_by_helper);
    return y[n - 1] + kept[0] < 0;
}
