// In a kernels region a loop runs in parallel only if that is proved, or each launch can show it.
// FLAGS: --from=openacc
// HOST: some launches find that their iterations meet
// EXPLAIN: serial loop: its iterations depend on each other through 'a'
// EXPLAIN: serial loop: its iterations may depend on each other through 'seen'
// EXPLAIN: serial loop: 'last' carries a value
#include <math.h>
#include <stdio.h>

enum { N = 24 };
static double a[N][N], b[N][N];
static int flat[N * N], seen[N];

static void shift(int *to, const int *from, int n, int by)
{
#pragma acc kernels
    for (int i = 0; i < n; i++)
        to[i] = from[i] + to[i + by];
}

static void fill_triangle(int *rows, int n, int pitch)
{
#pragma acc parallel loop auto
    for (int i = 0; i < n; i++)
        for (int j = 0; j <= i; j++)
            rows[i * pitch + j] = rows[i * pitch + j] % 100 * 3 + i;
}

int main(int argc, char **argv)
{
    int n = N - 1 + argc, i, j, last = 0, count = 0;
    double change = 0, sum = 0, t;
#pragma acc kernels
    {
        // PROFILE: launches=1
#pragma acc loop
        for (i = 0; i < n; i++)
            for (j = i; j < n; j++)
                a[i][j] = a[j][i] = i * j % 11;
        for (int step = 0; step < 3; step++) {
            // PROFILE: launches=3
#pragma acc loop gang
            for (i = 1; i < n - 1; i++)
                for (j = 1; j < n - 1; j++) {
                    t = (a[i - 1][j] + a[i + 1][j]) / 2;
                    change = fmax(change, fabs(t - a[i][j]));
                    sum += b[i][j] = t;
                    if (t > 4)
                        count++;
                }
            for (i = 1; i < n; i++)
                // PROFILE: launches=69
#pragma acc loop
                for (j = 0; j < n; j++)
                    a[i][j] = b[i][j] + a[i - 1][j] / 4;
        }
        for (i = 1; i < n; i++)
            a[0][i] += a[0][i - 1];
        for (i = 0; i < n; i++)
            seen[(int)a[1][i] % 3] += i;
        for (i = 0; i < n; i++) {
            if (a[2][i] > 3)
                last = i;
            flat[i] = last;
        }
    }
    // PROFILE: launches=1 to_device_bytes>=1
#pragma acc kernels loop
    for (i = 0; i < n; i++)
        for (j = i; j < n; j++)
            flat[j * n + i] += flat[i * n + j] + j;
    fill_triangle(flat, n, n);
    fill_triangle(flat, n, 3);
    shift(flat, seen, n, n);
    shift(flat + 2, seen, n, -2);
    shift(flat + 1, flat, n, n);
    printf("%g %g %g %d %d %g %d\n", change, sum, t, count, seen[1], a[0][n - 1], argv != NULL);
    for (i = 0; i < 3 * N; i++)
        printf("%d\n", flat[i]);
}
