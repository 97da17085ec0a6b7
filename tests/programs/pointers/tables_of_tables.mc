// Three levels of pointers, and rows that are members of structs, are followed on the device.
#include <stdio.h>
#include <stdlib.h>

enum { X = 9, Y = 11, Z = 13 };

typedef struct {
    int length;
    short *index;
    double *weight;
} Row;

int main(void)
{
    float ***cube = malloc(X * sizeof *cube);
    Row *rows = malloc(X * sizeof *rows);
    for (int x = 0; x < X; x++) {
        cube[x] = malloc(Y * sizeof **cube);
        for (int y = 0; y < Y; y++)
            cube[x][y] = malloc(Z * sizeof ***cube);
        rows[x] = (Row){x, x ? malloc(x * sizeof(short)) : NULL, malloc((x + 1) * sizeof(double))};
        for (int k = 0; k < x; k++)
            rows[x].index[k] = (short)(k * 5 % Y), rows[x].weight[k] = k + x;
    }
#pragma mc parallel for collapse(3)
    for (int x = 0; x < X; x++)
        for (int y = 0; y < Y; y++)
            for (int z = 0; z < Z; z++)
                cube[x][y][z] = (float)(x * 100 + y * 10 + z);
#pragma mc parallel for
    for (int x = 0; x < X; x++) {
        Row row = rows[x];
        const float *near[2] = {cube[x][0], cube[(x + 1) % X][1]};
        double sum = row.index == NULL ? -1 : near[x % 2][2];
        for (int k = 0; k < row.length; k++)
            sum += row.weight[k] * cube[x][row.index[k]][k];
        rows[x].weight[row.length] = sum;
    }
    Row *reversed[X];
    for (int x = 0; x < X; x++)
        reversed[x] = &rows[X - 1 - x];
#pragma mc parallel for
    for (int x = 0; x < X; x++)
        for (int k = 0; k < reversed[x]->length; k++)
            reversed[x]->weight[reversed[x]->length] += reversed[x]->index[k];
    for (int x = 0; x < X; x++)
        printf("%.0f\n", rows[x].weight[x]);
}
