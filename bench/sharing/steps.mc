// Time loops for `cuda+cpu`. Usage: steps NAME SIZE STEPS
// Prints the milliseconds of a step in the last third of the run, and a checksum.
#include <math.h>
#include <string.h>

#include "../workload.h"

static long n;
static float *now, *next;
static FILE *sink;

// Its data stays where it is, and devices exchange one row.
static void stencil(void)
{
    const float *from = now;
    float *to = next;
    const long side = (long)sqrt((double)n);
#pragma mc parallel for collapse(2)
    for (long i = 1; i < side - 1; i++)
        for (long j = 1; j < side - 1; j++)
            to[i * side + j] = 0.25F * (from[(i - 1) * side + j] + from[(i + 1) * side + j] +
                                        from[i * side + j - 1] + from[i * side + j + 1]);
    next = now;
    now = to;
}

static void waves(void)
{
    float *values = now;
    const long count = n;
#pragma mc parallel for
    for (long i = 0; i < count; i++)
        values[i] = 0.5F + 0.4F * sinf(values[i] + (float)(i & 1023) / 512);
}

// The host reads all of each result.
static void written_out(void)
{
    waves();
    fwrite(now, sizeof *now, n, sink);
}

// The host changes all of each result.
static void edited(void)
{
    waves();
    memmove(now, now + 1, (n - 1) * sizeof *now);
}

static int compare(const void *a, const void *b)
{
    return *(const int *)a - *(const int *)b;
}

// Code that mesicc has not seen may touch anything, so all of the data makes a round trip.
static void round_trip(void)
{
    waves();
    qsort((int[]){2, 1}, 2, sizeof(int), compare);
}

// Blocks of one thread keep the GPU near the CPU's rate. Nothing moves.
static void narrow(void)
{
    float *values = now;
    const long count = n;
#pragma mc parallel for block(1)
    for (long i = 0; i < count; i++)
        values[i] = sqrtf(values[i] + (float)(i & 1023) / 512) / (2 + values[i]);
}

// The host needs one number from each step.
static void normalised(void)
{
    float *values = now;
    const long count = n;
    double sum = 0;
#pragma mc parallel for reduction(+ : sum)
    for (long i = 0; i < count; i++)
        sum += values[i];
    const float scale = (float)((double)count / 2 / sum);
#pragma mc parallel for
    for (long i = 0; i < count; i++)
        values[i] *= scale;
}

static void step(const char *name)
{
    if (strcmp(name, "stencil") == 0)
        stencil();
    else if (strcmp(name, "written_out") == 0)
        written_out();
    else if (strcmp(name, "round_trip") == 0)
        round_trip();
    else if (strcmp(name, "edited") == 0)
        edited();
    else if (strcmp(name, "narrow") == 0)
        narrow();
    else
        normalised();
}

int main(int argc, char **argv)
{
    if (argc != 4)
        return 2;
    n = atol(argv[2]);
    const int steps = atoi(argv[3]), timed = steps / 3;
    now = malloc(n * sizeof *now), next = malloc(n * sizeof *next);
    sink = fopen("/dev/null", "w");
    for (long i = 0; i < n; i++)
        now[i] = next[i] = (float)(i * 7919 % 1000) / 1000;

    for (int s = timed; s < steps; s++)
        step(argv[1]);
    const double start = seconds_now();
    for (int s = 0; s < timed; s++)
        step(argv[1]);
    const double seconds = seconds_now() - start;

    double sum = 0;
    for (long i = 0; i < n; i++)
        sum += now[i] * (double)(1 + i % 5);
    printf("%.6f %.9g\n", 1e3 * seconds / timed, sum);
}
