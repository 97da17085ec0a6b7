// Each form of OpenMP loop runs on the device, and its clauses mean what they do on one thread.
// FLAGS: --from=openmp
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

#define PRAGMA(words) _Pragma(#words)
#define EACH(i, n) PRAGMA(omp parallel for schedule(dynamic, 4) default(shared)) for (i = 0; i < n; i++)

#pragma omp declare target
static int bins[8];
#pragma omp end declare target

#pragma omp declare simd uniform(scale)
static double scaled(double x, double scale)
{
    return scale * x;
}

static void count(int key)
{
#pragma omp atomic update seq_cst
    bins[key % 8]++;
}

static double sum_of(n, x)
int n;
double *x;
{
    double sum = 0;
#pragma omp simd reduction(+ : sum) aligned(x : 8) simdlen(4)
    for (int i = 0; i < n; i++)
        sum += x[i] * (i % 5 + 1);
    return sum;
}

int main(void)
{
    int n = 300, i = -1, j = -2, last = -3, at = 10, scratch = -4, tally[3] = {1, 2, 3};
    double *x = malloc(n * sizeof *x), *y = calloc(2 * n + 20, sizeof *y), top = 0;
    double(*grid)[n] = malloc(sizeof(double[4][n]));
    EACH(i, n) x[i] = i % 17;

#pragma omp parallel for simd private(scratch) lastprivate(last) reduction(max : top) if (n > 1)
    for (i = 0; i < n; i++) {
        scratch = i * i;
        last = scratch + 1;
        top = x[i] > top ? x[i] : top;
    }
    printf("%d %d %d %g %d\n", i, scratch, last, top, _OPENMP > 0);

#pragma omp parallel for linear(at : 2) reduction(+ : tally[:3]) num_threads(3) proc_bind(spread)
    for (int k = n; k > 0; k--) {
        y[at] = k;
        at += 2;
        tally[k % 3] += k;
        count(k);
    }
    printf("%d %d %d %g\n", at, tally[1], bins[3], sum_of(2 * n + 20, y));

    i = -1;
#pragma omp target data map(to : x[0 : n]) map(from : grid[0 : 4])
    {
#pragma omp target teams distribute parallel for simd collapse(2) num_teams(4) thread_limit(64)
        for (i = 0; i < 4; i++)
            for (j = 0; j < n; j++)
                grid[i][j] = scaled(x[j], i);
#pragma omp target update from(grid[0 : 4])
        printf("%g\n", grid[3][16]);

        i = j = -5;
#pragma omp target
#pragma omp teams
#pragma omp distribute dist_schedule(static)
        for (i = 0; i < 4; i++)
#pragma omp parallel for
            for (int k = 0; k < n; k++)
                grid[i][k] += k;
    }

#pragma omp target enter data map(to : x[ : n])
#pragma omp target map(tofrom : top) map(always, to : x[:0])
    {
        j = 7;
        top = 0;
#pragma omp parallel loop reduction(+ : top) order(concurrent)
        for (int k = 0; k < n; k++)
            top += x[k] * j + grid[2][k];
    }
#pragma omp target exit data map(delete : x[ : n])
    printf("%d %d %g\n", i, j, top);
}
