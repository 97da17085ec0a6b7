// Times a loop from data on the host to results on the host. Usage: loops NAME n
// Its arrays each have the bytes of n x n floats. It prints the median seconds, then those of a
// launch on arrays that no loop has seen, and a checksum.
#include "../workload.h"

#include <string.h>

enum { UNTIMED = 2, TIMED = 5 }; // The first two start the device, touch new pages, and pin them.

static void saxpy(int n, const float *x, float *y)
{
#pragma mc parallel for
    for (int i = 0; i < n * n; i++)
        y[i] = 0.5f * x[i] + y[i];
}

static double dot(int n, const double *x, const double *y)
{
    double sum = 0;
#pragma mc parallel for reduction(+ : sum)
    for (int i = 0; i < n * n / 2; i++)
        sum += x[i] * y[i];
    return sum;
}

static void jacobi2d(int n, const float *old, float *new)
{
#pragma mc parallel for collapse(2)
    for (int i = 1; i < n - 1; i++)
        for (int j = 1; j < n - 1; j++)
            new[i * n + j] = 0.2f * (old[i * n + j] + old[i * n + j - 1] + old[i * n + j + 1] +
                                     old[(i - 1) * n + j] + old[(i + 1) * n + j]);
}

static void sgemm(int n, const float *a, const float *b, float *c)
{
#pragma mc parallel for collapse(2)
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            float sum = 0;
            for (int k = 0; k < n; k++)
                sum += a[i * n + k] * b[k * n + j];
            c[i * n + j] = sum;
        }
}

// mesicc cannot see what a call through this does, so all data comes home and must go up again.
static double (*volatile read_clock)(void) = seconds_now;

static void *copy_of(const void *values, size_t bytes)
{
    return memcpy(malloc(bytes), values, bytes);
}

static int by_value(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

// Gives the seconds, and adds the dot product to `sum`.
static double launch(const char *name, int n, void *a, void *b, void *c, double *sum)
{
    double start = read_clock();
    if (!strcmp(name, "dot"))
        *sum += dot(n, a, b);
    else if (!strcmp(name, "saxpy"))
        saxpy(n, a, b);
    else if (!strcmp(name, "jacobi2d"))
        jacobi2d(n, a, b);
    else
        sgemm(n, a, b, c);
    return read_clock() - start;
}

int main(int argc, char **argv)
{
    const char *name = argc > 1 ? argv[1] : "saxpy";
    int n = argument(argc, argv, 2, 16384);
    int is_dot = !strcmp(name, "dot"), is_product = !strcmp(name, "sgemm");
    size_t count = (size_t)n * n, bytes = count * sizeof(float);
    void *a = is_dot ? (void *)random_doubles((count + 1) / 2) : random_floats(count);
    void *b = is_dot ? (void *)random_doubles((count + 1) / 2) : random_floats(count);
    void *c = is_product ? copy_of(b, bytes) : NULL;
    void *new_a = copy_of(a, bytes), *new_b = copy_of(b, bytes);
    void *new_c = is_product ? copy_of(b, bytes) : NULL;

    double seconds[UNTIMED + TIMED], checksum = 0;
    start_timing();
    for (int r = 0; r < UNTIMED + TIMED; r++)
        seconds[r] = launch(name, n, a, b, c, &checksum);
    double first = launch(name, n, new_a, new_b, new_c, &checksum);
    const float *result = is_product ? c : b;
    for (size_t at = 0; at < count && !is_dot; at += 61)
        checksum += result[at] * (double)(at % 251);
    qsort(seconds + UNTIMED, TIMED, sizeof *seconds, by_value);
    printf("%.9f %.9f %.12e\n", seconds[UNTIMED + TIMED / 2], first, checksum);
}
