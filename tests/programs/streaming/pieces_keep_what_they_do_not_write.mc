// Halos, clamps, gaps, conditional writes, aliases, and atomics that neighbouring pieces share.
// MEMORY: 3500
// OCLGRIND
// SANITIZE
#include "common.h"

enum { N = 601, ROWS = 20, COLUMNS = 70 };

static void add(int n, int *out, const int *a, const int *b)
{
#pragma mc parallel for
    for (int i = 0; i < n; i++)
        out[i] = a[i] + b[i];
}

static void butterflies(int n, int *a)
{
#pragma mc parallel for
    for (int i = 0; i < n; i++) {
        int low = a[i], high = a[n + i];
        a[i] = low + high;
        a[n + i] = low - high;
    }
}

static int clamp(int at, int count)
{
    return at < 0 ? 0 : at >= count ? count - 1 : at;
}

int main(void)
{
    int *a = numbers(2 * N, 1), *b = numbers(N + 8, 2);
    add(N, a, a, b);
    add(N, a + N, a, a);
    show("aliases", a, 2 * N);

#pragma mc parallel for
    for (int i = N - 1; i >= 0; i -= 2)
        a[2 * i + 1] = a[2 * i] + b[N - 1 - i];
    show("gaps", a, 2 * N);

#pragma mc parallel for
    for (int i = 0; i < N; i++) {
        if (b[i] % 3 == 0)
            a[i + (i % 2 ? 40 : 0)] = -i;
    }
    show("scattered", a, 2 * N);

#pragma mc parallel for
    for (int i = 0; i < N; i++)
        for (int k = 0; k < 8; k++) {
#pragma mc atomic
            b[i + k] += a[i] * k;
        }
    show("atomics", b, N + 8);

    butterflies(N, a);
    show("planes", a, 2 * N);

    int(*grid)[COLUMNS] = (void *)numbers(ROWS * COLUMNS, 3);
    int(*next)[COLUMNS] = (void *)numbers(ROWS * COLUMNS, 4);
#pragma mc parallel for collapse(2)
    for (int i = 1; i < ROWS - 1; i++)
        for (int j = 1; j < COLUMNS - 1; j++)
            next[i][j] = grid[i - 1][j] + grid[i + 1][j] - grid[i][j - 1] + grid[i][j + 1];
    show("interior", next[0], ROWS * COLUMNS);

#pragma mc parallel for collapse(2)
    for (int i = 0; i < ROWS; i++)
        for (int j = 0; j < COLUMNS; j++)
            for (int near = -2; near <= 2; near++) {
                int row = i + near;
                if (row < 0)
                    row = 0;
                else if (row >= ROWS)
                    row = ROWS - 1;
                grid[i][j] += next[row][j] - next[clamp(i - near, ROWS)][clamp(j - near, COLUMNS)];
            }
    show("clamped", grid[0], ROWS * COLUMNS);
}
