// A tile is read along its rows and used down its columns.
// EXPLAIN: of 'from', transposed
// PROFILE: shared_bytes>=1
// OCLGRIND
#include "common.h"

int main(void)
{
    int rows = 77, cols = 131;
    short *from = FILLED(short, rows * cols), *to = FILLED(short, rows * cols);
#pragma mc parallel for collapse(2)
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < cols; j++)
            to[j * rows + i] = from[i * cols + j];
    SHOW(to, rows * cols);
}
