// In-place updates whose reads and writes never meet across iterations are accepted and see current values.
// OCLGRIND: --stage=always --shared-mem=2048
#include <stdio.h>

enum { N = 71 };
static int field[N][N], distance[N][N];

int main(void)
{
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++) {
            field[i][j] = (i * 31 + j * j) % 1000;
            distance[i][j] = i == j ? 0 : 1 + (i * i * 7 + j * 13) % 90;
        }
    for (int sweep = 0; sweep < 6; sweep++) {
#pragma mc parallel for collapse(2)
        for (int i = 1; i < N - 1; i++)
            for (int j = 1; j < N - 1; j++)
                if ((i + j) % 2 == sweep % 2)
                    field[i][j] = (field[i - 1][j] + field[i + 1][j] + field[i][j - 1] + field[i][j + 1]) / 4;
    }
#pragma mc parallel for
    for (int i = 0; i < N; i++)
        for (int j = 1; j < N; j++) // Serial within a row.
            field[i][j] += field[i][j - 1];
    for (int k = 0; k < N; k++) {
#pragma mc parallel for collapse(2)
        for (int i = 0; i < N; i++)
            for (int j = 0; j < N; j++) // The test never holds in row k or column k.
                if (distance[i][k] + distance[k][j] < distance[i][j])
                    distance[i][j] = distance[i][k] + distance[k][j];
    }
    long fields = 0, distances = 0;
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++) {
            fields += (long)field[i][j] * (i + 2 * j + 1);
            distances += distance[i][j] * (i + 2 * j + 1);
        }
    printf("fields %ld\ndistances %ld\n", fields, distances);
    return 0;
}
