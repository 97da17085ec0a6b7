// A section may leave out its start, take an array whole, or have several dimensions.
#include <stdio.h>
#include <stdlib.h>

int main(void)
{
    int n = 20, m = 6, totals[2][3] = {0}, seen[6] = {0};
    int(*grid)[m] = malloc(n * sizeof *grid);
#pragma mc parallel for collapse(2) map(from : grid[0 : n][0 : m])
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++)
            grid[i][j] = i * j;

#pragma mc parallel for map(to : grid[:n > 0 ? n : 0][:]) reduction(+ : totals[0 : 2][0 : 3], seen[:])
    for (int i = 0; i < n; i++)
        for (int j = 0; j < m; j++) {
            totals[i % 2][j % 3] += grid[i][j];
            seen[j]++;
        }
    printf("%d %d %d\n", totals[0][1], totals[1][2], seen[5]);
    free(grid);
}
