// A row that every iteration reads may be one of those that they write, and a struct may hold
// an array of pointers among its numbers.
#include <stdio.h>
#include <stdlib.h>

enum { N = 31 };

struct cell {
    double weight;
    struct cell *beside[2];
    int steps, limit;
};

int main(void)
{
    int **distance = malloc(N * sizeof *distance);
    struct cell *cells = malloc(N * sizeof *cells);
    for (int i = 0; i < N; i++) {
        distance[i] = malloc(N * sizeof **distance);
        for (int j = 0; j < N; j++)
            distance[i][j] = i == j ? 0 : (i * 17 + j * 29) % 53 + 1;
        cells[i] = (struct cell){i + 0.5, {i ? &cells[i - 1] : NULL, &cells[(i + 3) % N]}, 0, 40 + i};
    }
    for (int k = 0; k < N; k++) {
#pragma mc parallel for
        for (int i = 0; i < N; i++)
            for (int j = 0; j < N; j++)
                if (distance[i][k] + distance[k][j] < distance[i][j])
                    distance[i][j] = distance[i][k] + distance[k][j];
    }
#pragma mc parallel for
    for (int i = 0; i < N; i++)
        for (int side = 0; side < 2; side++)
            if (cells[i].beside[side])
                distance[i][side] += (int)cells[i].beside[side]->weight;
#pragma mc parallel for
    for (int i = 0; i < N; i++)
        cells[i].steps = distance[i][0] * cells[0].limit + distance[i][1];
    for (int i = 0; i < N; i++)
        printf("%d %d\n", cells[i].steps, distance[i][N - 1 - i]);
}
