// Tables whose rows make iterations depend on each other give the serial result.
// HOST: one row is another iteration's input, or is in the table twice, or overlaps the next
#include <stdio.h>
#include <stdlib.h>

enum { ROWS = 40, COLUMNS = 300 };

static void add_rows(int rows, unsigned **to, unsigned **from)
{
#pragma mc parallel for
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < COLUMNS; j++)
            to[i][j] = 3 * to[i][j] + from[i][j] + i;
}

int main(void)
{
    unsigned *table[ROWS], *same[ROWS], *single = calloc(COLUMNS, sizeof *single);
    for (int i = 0; i < ROWS; i++) {
        table[i] = calloc(COLUMNS, sizeof **table);
        same[i] = single;
    }
    add_rows(ROWS - 1, table + 1, table);
    add_rows(ROWS, same, table);
    printf("%u %u\n", table[ROWS - 1][3], single[COLUMNS - 1]);

    unsigned *line = calloc(ROWS + COLUMNS, sizeof *line), *windows[ROWS];
    for (int i = 0; i < ROWS; i++)
        windows[i] = line + i;
    add_rows(ROWS, windows, table);
    printf("%u\n", line[COLUMNS / 2] + line[COLUMNS - 1] + line[COLUMNS - 30]);
}
