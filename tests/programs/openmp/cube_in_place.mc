// A cube of row tables under two names: the loop runs on the device unless iterations meet.
// FLAGS: --from=openmp
// HOST: the shifted call has a dependence
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { N = 20 };

static void in_place(double ***from, double ***to)
{
    // PROFILE: launches=3 kernel=in_place_13_in_place
#pragma omp parallel for
    for (int i = 1; i < N - 1; i++)
        for (int j = 0; j < N; j++)
            for (int k = 0; k < N; k++)
                to[i][j][k] = 2 * from[i][j][k] + i;
}

static void shifted(double ***from, double ***to)
{
#pragma omp parallel for
    for (int i = 0; i < N - 1; i++)
        for (int j = 0; j < N; j++)
            for (int k = 0; k < N; k++)
                to[i][j][k] += from[i][j][k];
}

int main(void)
{
    double ***cube = malloc(N * sizeof *cube);
    for (int i = 0; i < N; i++) {
        cube[i] = malloc(N * sizeof **cube);
        for (int j = 0; j < N; j++)
            cube[i][j] = calloc(N, sizeof ***cube);
    }
    in_place(cube, cube);
    in_place(cube, cube);

    /* Rows are taken one by one, so more and more come home ahead of their turn. */
    for (int row = N; row < 5 * N; row++) {
        memmove(cube[row / N][row % N], cube[0][0], (N - 1) * sizeof ***cube);
        if (row == 4 * N)
            in_place(cube, cube);
    }
    shifted(cube, cube + 1);
    for (int i = 0; i < N; i++)
        printf("%g\n", cube[i][i][3] + cube[i][i][N - 1]);
}
