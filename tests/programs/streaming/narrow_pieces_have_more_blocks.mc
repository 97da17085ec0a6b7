// Under a cap on scratch memory, a piece of one row gets a grid of 1 x 10 where the whole gets 4 x 2.
// FLAGS: --direct --shared-mem=0
// ENV: MC_DEVICE_MEM=20480 OCLGRIND_COMPUTE_UNITS=132
// OCLGRIND
#include <stdio.h>
#include <stdlib.h>

int main(void)
{
    const int rows = 100, columns = 121;
    int *across = calloc(9 * rows * columns, sizeof *across), *down = calloc(rows, sizeof *down);
    long last = 5;
    for (int i = 0; i < rows * columns; i++)
        across[9 * i] = i % 7, down[i % rows] = i % 5;
#pragma mc parallel for collapse(2)
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < columns; j++)
            if (down[i] + across[(i * columns + j) * 9] > 3)
                last = i + 7 * j;
    printf("%ld\n", last);
}
