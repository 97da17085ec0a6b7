// Loops that --explain has advice for, each followed by the loop that takes it. MC_PROFILE=1 gives
// their times side by side. Usage: mistakes [n]
#include "../workload.h"

#include <assert.h>

enum { REPEATS = 5, BINS = 256 };

struct particle {
    float x, y, z, vx, vy, vz, mass, charge;
};

static void array_of_structs(int n)
{
    struct particle *p = calloc(n, sizeof *p);
    float *x = random_floats(n), *vx = random_floats(n);
    for (int r = 0; r < REPEATS; r++) {
        // ADVICE: uses 8 of the 32 bytes of each struct in 'p'
#pragma mc parallel for
        for (int i = 0; i < n; i++)
            p[i].x += 0.1f * p[i].vx;
#pragma mc parallel for
        for (int i = 0; i < n; i++)
            x[i] += 0.1f * vx[i];
    }
}

static void strided_walk(int rows, int n)
{
    float *a = random_floats((size_t)rows * n), *b = random_floats((size_t)rows * n);
    for (int r = 0; r < REPEATS; r++) {
        // ADVICE: Store 'a' the other way round, as [j][i]
#pragma mc parallel for
        for (int i = 0; i < rows; i++)
            for (int j = 1; j < n; j++)
                a[i * n + j] += 0.5f * a[i * n + j - 1];
#pragma mc parallel for
        for (int i = 0; i < rows; i++)
            for (int j = 1; j < n; j++)
                b[j * rows + i] += 0.5f * b[(j - 1) * rows + i];
    }
}

static void row_table(int n)
{
    float **a = malloc(n * sizeof *a), (*b)[n] = malloc(n * sizeof *b);
    float(*c)[n] = malloc(n * sizeof *c);
    for (int i = 0; i < n; i++) {
        a[i] = random_floats(n);
        for (int j = 0; j < n; j++)
            b[i][j] = a[i][j];
    }
    for (int r = 0; r < REPEATS; r++) {
        // ADVICE: 'a' is a table of row pointers
#pragma mc parallel for collapse(2)
        for (int i = 0; i < n; i++)
            for (int j = 0; j < n; j++) {
                float sum = 0;
                for (int k = 0; k < n; k++)
                    sum += a[i][k] * a[k][j];
                c[i][j] = sum;
            }
#pragma mc parallel for collapse(2)
        for (int i = 0; i < n; i++)
            for (int j = 0; j < n; j++) {
                float sum = 0;
                for (int k = 0; k < n; k++)
                    sum += b[i][k] * b[k][j];
                c[i][j] = sum;
            }
    }
}

static void few_iterations(int rows, int n)
{
    float *a = random_floats((size_t)rows * n), *sums = random_floats(rows);
    int *order = malloc(n * sizeof *order);
    for (int j = 0; j < n; j++)
        order[j] = n - 1 - j;
    for (int r = 0; r < REPEATS; r++) {
        // ADVICE: One thread runs the whole loop over 'j'
        // ADVICE: Run it once with MC_CHECK=1
#pragma mc parallel for
        for (int i = 0; i < rows; i++)
            for (int j = 0; j < n; j++)
                a[i * n + order[j]] = sums[i] * j;
        // ADVICE: Run it once with MC_CHECK=1
#pragma mc parallel for collapse(2)
        for (int i = 0; i < rows; i++)
            for (int j = 0; j < n; j++)
                a[i * n + order[j]] = sums[i] * j;
    }
}

static void doubles_in_float_code(int n)
{
    float *x = random_floats(n), *y = random_floats(n);
    for (int r = 0; r < REPEATS; r++) {
        // ADVICE: write it as 0.5f
        // ADVICE: call 'expf'
#pragma mc parallel for
        for (int i = 0; i < n; i++)
            y[i] = exp(-x[i]) / (x[i] + 0.5);
#pragma mc parallel for
        for (int i = 0; i < n; i++)
            y[i] = expf(-x[i]) / (x[i] + 0.5f);
    }
}

static void atomic_sum(int n)
{
    float *x = random_floats(n);
    double sum = 0;
    for (int r = 0; r < REPEATS; r++) {
        // ADVICE: Use 'reduction(+: sum)'
#pragma mc parallel for
        for (int i = 0; i < n; i++) {
#pragma mc atomic
            sum += x[i];
        }
#pragma mc parallel for reduction(+ : sum)
        for (int i = 0; i < n; i++)
            sum += x[i];
    }
}

static void atomic_histogram(int n)
{
    float *x = random_floats(n);
    int *counts = calloc(BINS, sizeof *counts);
    for (int r = 0; r < REPEATS; r++) {
        // ADVICE: 'reduction(+: counts[0:length])'
#pragma mc parallel for
        for (int i = 0; i < n; i++) {
#pragma mc atomic
            counts[(int)(x[i] * BINS)]++;
        }
#pragma mc parallel for reduction(+ : counts[0 : BINS])
        for (int i = 0; i < n; i++)
            counts[(int)(x[i] * BINS)]++;
    }
}

static void assertion(int n)
{
    float *x = random_floats(n);
    for (int r = 0; r < REPEATS; r++) {
        // ADVICE: -DNDEBUG
#pragma mc parallel for
        for (int i = 0; i < n; i++) {
            assert(x[i] >= 0);
            x[i] *= 0.5f;
        }
#pragma mc parallel for
        for (int i = 0; i < n; i++)
            x[i] *= 0.5f;
    }
}

int main(int argc, char **argv)
{
    int n = argument(argc, argv, 1, 1 << 25), side = sqrt(n) / 4;
    array_of_structs(n);
    strided_walk(n / 256, 256);
    row_table(side);
    few_iterations(side, side);
    doubles_in_float_code(n);
    atomic_sum(n);
    atomic_histogram(n);
    assertion(n);
}
