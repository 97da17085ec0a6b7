// Arrays that interleave, or that meet only within an iteration, stay on the device.
// OCLGRIND
#include <stdio.h>
#include <stdlib.h>

enum { N = 60 };

static void add(int rows, int columns, int step, int *to, const int *from)
{
#pragma mc parallel for collapse(2)
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < columns; j++)
            to[i * N + j * step] += 2 * from[i * N + j * step] + j;
}

int main(void)
{
    int *matrix = malloc(N * N * sizeof *matrix);
    for (int i = 0; i < N * N; i++)
        matrix[i] = i % 17;
    add(N, N / 2, 1, matrix, matrix + N / 2);
    add(N, N / 2, 2, matrix + 1, matrix);
    add(N, N, 1, matrix, matrix);
    add(N - 1, 1, 1, matrix + N, matrix + 1);
    long sum = 0;
    for (int i = 0; i < N * N; i++)
        sum += (long)matrix[i] * (i + 1);
    printf("%ld\n", sum);
    free(matrix);
}
