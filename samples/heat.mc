// Heat spreads over a plate from one hot edge. Usage: heat [n] [steps]
//
// The grids stay on the device from step to step. Run it with MC_PROFILE=1: each further step
// copies only the one number `change`.
//
// For the test suite:
// ARGS: 45 20
// OCLGRIND
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

// One Jacobi step. Returns the largest change.
static double relax(int n, double old[n][n], double new[n][n])
{
    double change = 0;
    // Every iteration updates `change`, so it needs a reduction clause.
#pragma mc parallel for collapse(2) reduction(max : change)
    for (int i = 1; i < n - 1; i++)
        for (int j = 1; j < n - 1; j++) {
            new[i][j] = (old[i - 1][j] + old[i + 1][j] + old[i][j - 1] + old[i][j + 1]) / 4;
            change = fmax(change, fabs(new[i][j] - old[i][j]));
        }
    return change;
}

int main(int argc, char **argv)
{
    int n = argc > 1 ? atoi(argv[1]) : 512, steps = argc > 2 ? atoi(argv[2]) : 1000;
    if (n < 3) {
        fputs("usage: heat [n] [steps], where n is at least 3\n", stderr);
        return 2;
    }
    double(*old)[n] = calloc(n, sizeof *old), (*new)[n] = calloc(n, sizeof *new);
    for (int j = 0; j < n; j++)
        old[0][j] = new[0][j] = 100;

    for (int step = 1; step <= steps; step++) {
        double change = relax(n, old, new);
        if (step % 100 == 0 || step == steps)
            printf("step %d changes a point by at most %.6f\n", step, change);
        double(*swap)[n] = old;
        old = new;
        new = swap;
    }
    printf("two rows from the hot edge it is %.4f degrees\n", old[2][n / 2]);
    free(old);
    free(new);
}
