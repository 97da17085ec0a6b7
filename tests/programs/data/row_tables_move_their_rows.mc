// Host loops over row tables touch those rows alone: the large array goes up once and stays.
// PROFILE: to_device_bytes<=4600000 to_host_bytes<=500000
#include <stdio.h>
#include <stdlib.h>

enum { N = 64, LARGE = 1000000 };
static int large[LARGE];

struct ragged {
    int length, *items;
};

static int **new_table(void)
{
    int **rows = malloc(N * sizeof *rows);
    for (int i = 0; i < N; i++)
        rows[i] = calloc(N, sizeof **rows);
    return rows;
}

int main(void)
{
    int **planes[2] = {new_table(), new_table()}, **grid = planes[0], **other = planes[1];
    struct ragged lists[N];
    for (int i = 0; i < N; i++)
        lists[i] = (struct ragged){i, other[i]};
    for (int step = 0; step < 5; step++) {
#pragma mc parallel for
        for (int i = 0; i < LARGE; i++)
            large[i] += i;
#pragma mc parallel for collapse(2)
        for (int i = 0; i < N; i++)
            for (int j = 0; j < N; j++)
                other[i][j] = grid[i][j] += i + j;
        for (int i = 0; i < N; i++)
            grid[i][0] = grid[N - 1 - i][N - 2];
        long sum = 0;
        for (int i = 0; i < N; i++)
            for (int k = 0; k < lists[i].length; k++)
                sum += lists[i].items[k];
        for (int p = 0; p < 2; p++)
            for (int i = 0; i < N; i++)
                for (int j = 0; j < N; j++)
                    sum += planes[p][i][j];
        printf("%ld\n", sum);
    }
    printf("%d\n", large[LARGE / 2]);
}
