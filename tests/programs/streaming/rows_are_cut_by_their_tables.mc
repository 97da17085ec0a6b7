// Rows that an index array bounds, even out of order, and rows that a table of pointers holds.
// MEMORY: 10K
// OCLGRIND
// SANITIZE
#include "common.h"

enum { ROWS = 200, COLUMNS = 40 };

int main(void)
{
    int begin[ROWS], end[ROWS], total = 0;
    for (int i = 0; i < ROWS; i++) {
        int row = i ^ 3;
        begin[row] = total;
        end[row] = total += i == 77 ? 500 : i * 7 % 60;
    }
    int *values = numbers(total, 1), *sums = numbers(ROWS, 2);
#pragma mc parallel for
    for (int i = 0; i < ROWS; i++)
        for (int at = begin[i]; at < end[i]; at++) {
            sums[i] += values[at];
            values[at] -= i;
        }
    show("sums", sums, ROWS);
    show("values", values, total);

    int *block = numbers(ROWS * COLUMNS, 3), *from[ROWS], *to[ROWS];
    for (int i = 0; i < ROWS; i++) {
        from[i] = numbers(COLUMNS, i);
        to[i] = i % 50 == 9 ? NULL : block + i * COLUMNS;
    }
#pragma mc parallel for collapse(2)
    for (int i = 1; i < ROWS - 1; i++)
        for (int j = 1; j < COLUMNS; j++)
            if (to[i])
                to[i][j] += from[i - 1][j] - from[i + 1][j - 1];
    show("tables", block, ROWS * COLUMNS);

    // No stride says which rows a piece needs, yet they differ from piece to piece.
#pragma mc parallel for
    for (int at = 0; at < ROWS * COLUMNS; at++)
        block[at] = from[at / COLUMNS][at % COLUMNS];
    show("flattened", block, ROWS * COLUMNS);
}
