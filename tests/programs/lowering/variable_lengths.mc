// Variable-length arrays keep the lengths that they were declared with, through calls and casts.
#include <stdio.h>
#include <stdlib.h>

static long trace(int n, long square[n][n])
{
    long sum = 0;
    n--;
    for (int k = 0; k <= n; k++)
        sum += square[k][k];
    return sum + (long)sizeof square[0];
}

static void fill(int depth, int rows, int columns, long cube[depth][rows][columns])
{
#pragma mc parallel for collapse(3)
    for (int z = 0; z < depth; z++)
        for (int y = 0; y < rows; y++)
            for (int x = 0; x < columns; x++)
                cube[z][y][x] = 100 * z + 10 * y + x;
}

int main(int argc, char **argv)
{
    int n = argc + 4, depth = 9;
    const int taps = 3;
    long(*cube)[n][n] = malloc(depth * sizeof *cube);
    long pairs[n][2], wide[2][n], out[depth];
    typedef long row[n];
    long *flat = &cube[0][0][0];
    fill(depth, n, n, cube);
    for (int k = 0; k < n; k++)
        pairs[k][0] = wide[1][k] = k, pairs[k][1] = wide[0][k] = -2 * k;
    int side = n;
    n = 1000;
#pragma mc parallel for
    for (int z = 0; z < depth; z++) {
        long window[taps];
        row *rows = (row *)flat + z;
        long(*view)[side + 1] = (long(*)[side + 1])flat;
        for (int k = 0; k < taps; k++)
            window[k] = rows[k][1] + view[z][k];
        out[z] = trace(side, cube[z]) + window[z % taps] + pairs[z % 5][z % 2] + wide[z % 2][z % 5];
        out[z] += (&cube[z] - cube) + sizeof cube[0] + sizeof(row) + sizeof(char[z + 1]);
        rows++;
        out[z] += (*rows)[2] + **(cube[z] + 1);
    }
    for (int z = 0; z < depth; z++)
        printf("out%d %ld\n", z, out[z]);
    free(cube);
}
