// Panels of columns are packed, however the product is spelled.
// MEMORY: 4K
// OCLGRIND
#include "common.h"

enum { M = 20, N = 67, K = 14 };

static int a[M][K], b[K][N], c[M][N];

static void update(int m, int n, int depth, const int *x, const int *y, int *z)
{
#pragma mc parallel for
    for (int i = 0; i < m; i++)
        for (int k = 0; k < depth; k++)
            for (int j = 1; j < n - 2; j++)
                z[i * n + j] += x[i * depth + k] * y[k * n + j];
}

static void lower_gram(int n, int depth, int x[depth][n], int z[n][n])
{
#pragma mc parallel for
    for (int i = 0; i < n; i++)
        for (int j = 0; j <= i; j++) {
            int sum = 0;
            for (int k = 0; k < depth; k++)
                sum += x[k][i] * x[k][j];
            z[i][j] = sum;
        }
}

int main(void)
{
    int *source = numbers(N * N, 1);
    for (int i = 0; i < M * K; i++)
        a[i / K][i % K] = source[i];
    for (int i = 0; i < K * N; i++)
        b[i / N][i % N] = source[i + 5];
#pragma mc parallel for collapse(2)
    for (int i = 0; i < M; i++)
        for (int j = 0; j < N; j++) {
            c[i][j] = 0;
            for (int k = 0; k < K; k++)
                c[i][j] += a[i][k] * b[k][j];
        }
    show("fixed", c[0], M * N);
    update(M, N, K, a[0], b[0], c[0]);
    show("outer only", c[0], M * N);
    lower_gram(N, K, b, (void *)source);
    show("triangle", source, N * N);
}
