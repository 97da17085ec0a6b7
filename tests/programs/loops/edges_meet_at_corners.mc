// The four edges of a grid may be set in one loop: their corners get the same value twice.
#include <stdio.h>

enum { N = 40 };
static double fixed[N][N], flat[N * N];

static void set_edges(double *u, int n, double value)
{
#pragma mc parallel for
    for (int i = 0; i < n; i++)
        u[i] = u[i * n] = u[(n - 1) * n + i] = u[i * n + n - 1] = value;
}

int main(void)
{
#pragma mc parallel for
    for (int i = 0; i < N; i++)
        fixed[i][0] = fixed[i][N - 1] = fixed[0][i] = fixed[N - 1][i] = 2;
    set_edges(flat, N, 3);
    for (int i = 0; i < N * N; i++)
        printf("%g\n", fixed[i / N][i % N] + flat[i]);
}
