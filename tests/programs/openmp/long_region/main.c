// A long region runs as one host thread. Its loops, and those of the functions that it calls in any
// file, are launched, and their arrays stay on the device through the time loop.
// FLAGS: --from=openmp
// ENV: OMP_NUM_THREADS=3
// EXPLAIN: 'omp parallel' runs as one host thread, which launches its loops
// PROFILE: to_device_bytes<=40000 to_host_bytes<=20000
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

void relax(int n, const double *from, double *to);
void report(int threads, double total);

static double residual;

static void measure(int n, const double *a, const double *b)
{
#pragma omp single
    residual = 0;
#pragma omp for reduction(+ : residual) schedule(static) nowait
    for (int i = 0; i < n; i++)
        residual += (a[i] - b[i]) * (a[i] - b[i]);
#pragma omp barrier
}

int main(void)
{
    int n = 2000, i = -1, step = -2, threads = 0, weights[2] = {3, 4};
    double *now = calloc(n, sizeof *now), *next = calloc(n, sizeof *next), *const first = now;
    double total = 100, largest = 1e9, left = 0, right = 0;
#pragma omp parallel private(i, step) firstprivate(now, next, weights) reduction(+ : total) \
    reduction(max : largest) if (n > 100)
    {
        double part = 0;
        weights[0]++;
#pragma omp for
        for (i = 0; i < n; i++)
            now[i] = i % 7 * weights[0];
        for (step = 0; step < 21; step++) {
            relax(n, now, next);
            double *old = now;
            now = next, next = old;
            if (step % 10 != 0)
                continue;
            measure(n, now, next);
#pragma omp master
            printf("%d %g\n", step, residual);
        }
#pragma omp sections
        {
            left = now[1];
#pragma omp section
            right = now[n - 2];
        }
#pragma omp for nowait
        for (i = 0; i < n; i++) {
            part += now[i];
            total += 1;
        }
        total += part;
        largest = part;
#pragma omp master
        threads = omp_get_num_threads();
    }
    printf("%d %d %d %d %g %g %g\n", i, step, weights[0], now == first, largest, left, right);
    report(threads, total);
}
