// Smoke from many chimneys spreads over a square of land.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

static double milliseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec * 1e3 + now.tv_nsec / 1e6;
}

int main(int argc, char **argv)
{
    int n = argc == 3 ? atoi(argv[1]) : 0;
    if (n < 3)
        return puts("usage: smoke n steps"), 1;
    int steps = atoi(argv[2]), chimneys = 16 * n;
    int *row = malloc(chimneys * sizeof *row), *column = malloc(chimneys * sizeof *column);
    for (int c = 0; c < chimneys; c++)
        row[c] = 1 + rand() % (n - 2), column[c] = 1 + rand() % (n - 2);
    float(*old)[n] = calloc(n, sizeof *old), (*new)[n] = calloc(n, sizeof *new), worst = 0;

    double start = 0;
    for (int step = 0; step <= steps; step++) {
        for (int c = 0; c < chimneys; c++) {
            old[row[c]][column[c]] += 1;
        }
        for (int i = 1; i < n - 1; i++)
            for (int j = 1; j < n - 1; j++) {
                float around = old[i - 1][j] + old[i + 1][j] + old[i][j - 1] + old[i][j + 1];
                new[i][j] = (old[i][j] + around) / 5 * exp(-0.01 * old[i][j]);
            }
        for (int i = 0; i < n; i++)
            for (int j = 0; j < n; j++)
                worst = new[i][j] > worst ? new[i][j] : worst;
        float(*swap)[n] = old;
        old = new, new = swap;
        if (step == 0) // The first step also starts the device, so it is not timed.
            start = milliseconds();
    }
    printf("the worst is %.4f, and a step takes %.3f ms\n", worst, (milliseconds() - start) / steps);
}
