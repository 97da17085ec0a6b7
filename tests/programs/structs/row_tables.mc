// Row tables work with ragged rows, rows cut from one block, and rows exchanged between launches.
// SANITIZE
#include <stdio.h>
#include <stdlib.h>

enum { ROWS = 45, COLS = 53 };

static void accumulate(double **into, double **from, const int *length)
{
#pragma mc parallel for
    for (int i = 0; i < ROWS; i++)
        for (int j = 0; j < length[i]; j++)
            into[i][j] += from[i][j] * (i + 1) + from[(i + 1) % ROWS][-1];
}

int main(void)
{
    double **ragged = malloc(ROWS * sizeof *ragged), *views[ROWS];
    double *block = malloc(ROWS * (COLS + 1) * sizeof *block);
    int length[ROWS];
    for (int k = 0; k < ROWS * (COLS + 1); k++)
        block[k] = k % 19;
    for (int i = 0; i < ROWS; i++) {
        length[i] = i * 11 % COLS;
        ragged[i] = length[i] ? calloc(length[i], sizeof(double)) : NULL;
        views[i] = block + (ROWS - 1 - i) * (COLS + 1) + 1;
    }
    accumulate(ragged, views, length);
    double *held = views[3];
    views[3] = views[40];
    views[40] = held;
    block[100] = 500;
    free(ragged[7]);
    length[7] = COLS;
    ragged[7] = calloc(COLS, sizeof(double));
    accumulate(ragged, views, length);

    long sum = 0;
    for (int i = 0; i < ROWS; i++)
        for (int j = 0; j < length[i]; j++)
            sum += (long)ragged[i][j] * (i + j + 1);
    printf("sum %ld\nrenewed %ld\n", sum, (long)ragged[7][COLS - 1]);
    return 0;
}
