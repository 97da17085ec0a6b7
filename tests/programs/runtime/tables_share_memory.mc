// Tables stay on the device when their rows alternate in one block, when one goes by two names, when
// they count from 1, when they are a matrix's columns, when two overlap within one iteration, and
// when they are the rows of a packed triangle.
// OCLGRIND
// SANITIZE
#include <stdio.h>
#include <stdlib.h>

enum { ROWS = 30, COLUMNS = 21 };

static void blend(int first, int **to, int **from)
{
#pragma mc parallel for collapse(2)
    for (int i = first; i < first + ROWS; i++)
        for (int j = first; j < first + COLUMNS; j++)
            to[i][j] = (to[i][j] + 3 * from[i][j] + i) % 1009;
}

static void report(int first, int **table)
{
    long sum = 0;
    for (int i = first; i < first + ROWS; i++)
        for (int j = first; j < first + COLUMNS; j++)
            sum += (long)table[i][j] * (i + 2 * j + 1);
    printf("%ld\n", sum);
}

static void interleave_and_overlap(void)
{
    static int matrix[ROWS * COLUMNS], skipped[ROWS];
    int *rows[ROWS];
    for (int i = 0; i < ROWS; i++)
        rows[i] = matrix + i;
#pragma mc parallel for
    for (int i = 0; i < ROWS; i++)
        for (int j = 0; j < COLUMNS; j++)
            rows[i][j * ROWS] = i + j;
    for (int i = 0; i < ROWS; i++)
        rows[i] = matrix + i / 2 * 2 * COLUMNS + i % 2;
#pragma mc parallel for // Each iteration makes a running sum.
    for (int i = 0; i < ROWS / 2; i++)
        if (!skipped[i])
            for (int j = 0; j < COLUMNS; j++)
                rows[2 * i + 1][j] += rows[2 * i][j];
    report(0, rows);
}

// The span of the diagonal, of the longest row or of a chosen row would overrun the other rows.
static void pack_triangle(void)
{
    static int packed[ROWS * (ROWS + 1) / 2];
    int *rows[ROWS], chosen[] = {ROWS - 1, COLUMNS};
    for (int i = 0; i < ROWS; i++)
        rows[i] = packed + i * (i + 1) / 2;
#pragma mc parallel for
    for (int i = 0; i < ROWS; i++)
        rows[i][i] = i + 1;
#pragma mc parallel for
    for (int i = 0; i < 2; i++)
        for (int j = 0; j < COLUMNS; j++)
            rows[chosen[i]][j] += i + j;
#pragma mc parallel for
    for (int i = 0; i < ROWS - 1; i++)
        rows[i][0] += rows[ROWS - 1][i];
    long sum = 0;
    for (int at = 0; at < ROWS * (ROWS + 1) / 2; at++)
        sum += (long)packed[at] * at;
    printf("%ld\n", sum);
}

int main(void)
{
    int *block = calloc(2 * ROWS * COLUMNS, sizeof *block), *even[ROWS], *odd[ROWS];
    int **from_one = (int **)malloc(ROWS * sizeof *from_one) - 1;
    for (int i = 0; i < ROWS; i++) {
        even[i] = block + 2 * i * COLUMNS;
        odd[i] = even[i] + COLUMNS;
        from_one[i + 1] = (int *)calloc(COLUMNS, sizeof(int)) - 1;
    }
    for (int step = 0; step < 3; step++) {
        blend(0, even, odd);
        blend(0, odd, even);
        blend(0, odd, odd);
        blend(1, from_one, from_one);
    }
    report(0, even);
    report(0, odd);
    report(1, from_one);
    interleave_and_overlap();
    pack_triangle();
}
