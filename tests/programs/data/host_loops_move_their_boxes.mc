// Boundary loops on the host move the rows that they touch, through helpers and struct members too.
// PROFILE: to_device_bytes<=1200000 to_host_bytes<=200000
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct grid {
    int n;
    float *cell;
};

static float *at(const struct grid *grid, int y, int x)
{
    return &grid->cell[y * grid->n + x];
}

static void wrap_rows(struct grid *grid)
{
    for (int x = 0; x < grid->n; x++)
        *at(grid, 0, x) = *at(grid, grid->n - 2, x);
    memcpy(at(grid, grid->n - 1, 0), at(grid, 1, 0), grid->n * sizeof(float));
}

static double trace_of_corner(int n, float cell[n][n])
{
    double sum = 0;
    for (int k = 3; k >= 0; k--)
        sum += cell[k][k];
    return sum;
}

int main(void)
{
    struct grid grid = {500, calloc(500 * 500, sizeof(float))};
    for (int step = 0; step < 6; step++) {
        int n = grid.n;
        float *cell = grid.cell;
#pragma mc parallel for
        for (int i = 0; i < n * n; i++)
            cell[i] = cell[i] / 2 + i % 11;
        wrap_rows(&grid);
        printf("%g\n", trace_of_corner(n, (float(*)[n])cell));
    }
}
