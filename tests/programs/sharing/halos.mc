// Steps that leave each device its own rows, however their loops walk them.
// ARGS: 6
#include <stdio.h>
#include <stdlib.h>

enum { ROWS = 192, COLUMNS = 200 };

static int plate[ROWS][COLUMNS], next[ROWS][COLUMNS];

static void step(int **rows, int parity)
{
#pragma mc parallel for collapse(2)
    for (int i = 1; i < ROWS - 1; i++)
        for (int j = 1; j < COLUMNS - 1; j++)
            next[i][j] = (plate[i - 1][j] + 3 * plate[i + 1][j] + plate[i][j - 1]) % 1013;
#pragma mc parallel for collapse(2)
    for (int j = 0; j < COLUMNS; j++)
        for (int i = ROWS - 1; i >= 0; i--)
            plate[i][j] = next[i][j] + i;
    // In place: what a part reads lies amid what its neighbour writes.
#pragma mc parallel for
    for (int i = 1 + parity; i < ROWS - 1; i += 2)
        for (int j = 0; j < COLUMNS; j++)
            plate[i][j] += plate[i - 1][j] - plate[i + 1][j];
#pragma mc parallel for
    for (int i = 1; i < ROWS - 1; i++)
        for (int j = 0; j < COLUMNS; j++)
            rows[i][j] = (rows[i][j] + plate[i + 1][j]) % 1019;
}

int main(int argc, char **argv)
{
    int steps = argc > 1 ? atoi(argv[1]) : 1, *rows[ROWS];
    for (int i = 0; i < ROWS; i++) {
        rows[i] = calloc(COLUMNS, sizeof **rows);
        for (int j = 0; j < COLUMNS; j++)
            plate[i][j] = i * j % 17;
    }
    for (int s = 0; s < steps; s++)
        step(rows, s % 2);
    long sum = 0;
    for (int i = 0; i < ROWS; i++)
        for (int j = 0; j < COLUMNS; j++)
            sum = (sum * 31 + plate[i][j] + rows[i][j]) % 1000003;
    printf("%ld\n", sum);
}
