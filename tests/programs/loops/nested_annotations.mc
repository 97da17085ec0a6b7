// Inner pragmas add levels and clauses where they can, and otherwise run within the iteration.
// OCLGRIND
#include <stdio.h>

enum { N = 23, M = 41 };
static int grid[N][M], rows[N], others[N];

static int smaller(int a, int b)
{
    return a < b ? a : b;
}

int main(void)
{
    long total = 0, more = 0;
    int t, count;
#pragma mc parallel for
    for (int i = 0; i < N; i++) {
#pragma mc parallel for reduction(+ : total) private(t)
        for (int j = 0; j < M; j++) {
            t = i * j % 11;
            grid[i][j] = t;
            total += t;
        }
    }
#pragma mc parallel for
    for (int i = 0; i < N; i++)
#pragma mc parallel for reduction(+ : rows[i : 1])
        for (int j = 0; j < M; j++)
            rows[i] += grid[i][j];
#pragma mc parallel for reduction(+ : more)
    for (int i = 0; i < N; i++) {
        int highest = 0;
        count = 0;
#pragma mc parallel for reduction(max : highest)
        for (int j = 0; j < M; j++) {
            highest = grid[i][j] > highest ? grid[i][j] : highest;
            more += j;
#pragma mc atomic
            count += grid[i][j] % 2;
        }
        others[i] = 100 * highest + count;
    }
#pragma mc parallel for
    for (int i = 0; i < N; i++)
#pragma mc parallel for block(8) reduction(+ : total)
        for (int j = 0; j < smaller(M, 2 * i); j++)
            total += grid[i][j];
#pragma mc parallel for
    for (int i = 0; i < N; i++)
#pragma mc parallel for reduction(+ : more) if (i < 0)
        for (int j = 1; j < M; j++) {
            grid[i][j] += grid[i][j - 1];
            more += grid[i][j];
        }
    printf("%ld %ld %d\n", total, more, count);
    for (int i = 0; i < N; i++)
        printf("%d %d\n", rows[i], others[i]);
    return 0;
}
