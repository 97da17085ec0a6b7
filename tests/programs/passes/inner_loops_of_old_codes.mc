// Only the outer loop is annotated, and every variable is declared at the top. Inner loops still
// join the grid, except where that would change the result.
// EXPLAIN: the inner loop over 'row' is parallel too
// EXPLAIN: the inner loop over 'lane' is parallel too
// EXPLAIN: the inner loop over 'member' is parallel too
// EXPLAIN: the private array 'sums' is not kept
#include <stdio.h>
#include <stdlib.h>

enum { N = 12 };
static int size[2], start[N];
static double cube[N][N][40], ratio, carried;

static void show(double **rows)
{
    double total = 0;
    for (int i = 0; i < N * N * 40; i++)
        total += (cube[i / 40 / N][i / 40 % N][i % 40] + rows[i / 40 % N][i % 40]) * (i % 13);
    printf("%.1f\n", total);
}

static void sweep(void)
{
    int i, j, lane;
#pragma mc parallel for
    for (j = 0; j < size[0]; j++)
        for (lane = 0; lane < size[1]; lane++)
            for (i = 1; i < size[0]; i++) {
                ratio = cube[i - 1][j][lane] / 2;
                cube[i][j][lane] += ratio;
            }
}

int main(void)
{
    int i, k, row, member, n = 40;
    double **rows = malloc(N * sizeof *rows), *flat = &cube[0][0][0], sums[64], kept[64];
    struct {
        double x, y;
    } gap;
    for (i = 0; i < N; i++)
        rows[i] = calloc(n, sizeof **rows), start[i] = (N - 1 - i) * 50;
    for (i = 0; i < N * N * 40; i++)
        flat[i] = i % 23;
    size[0] = N, size[1] = N - 1;
    sweep();

#pragma mc parallel for private(sums)
    for (i = 0; i < N / 4; i++)
        for (row = 4 * i; row < 4 * i + size[0] / 3; row++) {
            for (k = 0; k < n; k++)
                sums[k] = cube[1][row][k] + cube[2][row][k];
            for (k = 1; k < n - 1; k++)
                rows[row][k] = sums[k - 1] + 2 * sums[k + 1];
        }
    show(rows);

    /* The row holds what the next loop overwrites, so it must be kept. */
#pragma mc parallel for private(kept)
    for (i = 0; i < N; i++) {
        for (k = 0; k < n; k++)
            kept[k] = rows[i][k];
        for (k = 1; k < n; k++)
            rows[i][k] = kept[k - 1];
    }

#pragma mc parallel for private(gap)
    for (i = 0; i < N; i++) {
        long first = start[i];
        double *own = flat + first;
        for (k = 0; k < i % 3; k++)
            for (member = 0; member < n; member++) {
                gap.x = rows[k][member], gap.y = member;
                own[member] += gap.x * gap.y;
            }
    }

    /* A static scalar that is read after the loop keeps its serial value. */
#pragma mc parallel for
    for (i = 0; i < N; i++)
        for (k = 0; k < size[1]; k++)
            cube[i][0][k] += carried = i + k;
    printf("%g\n", carried);
    show(rows);
}
