// A five-point stencil whose size and pointers lie in a struct.
// Usage: stencil_struct [n] [repeats]
// BENCH: gpu=16384 cpu=4096 power=2 plain=jacobi2d
// ARGS: 133 2
#include "../workload.h"

struct grid {
    int n;
    float *u, *v;
};

static void relax(struct grid *g)
{
#pragma mc parallel for collapse(2)
    for (int i = 1; i < g->n - 1; i++)
        for (int j = 1; j < g->n - 1; j++) {
            int at = i * g->n + j;
            g->v[at] = 0.2f * (g->u[at] + g->u[at - 1] + g->u[at + 1] + g->u[at - g->n] +
                               g->u[at + g->n]);
        }
}

int main(int argc, char **argv)
{
    int n = argument(argc, argv, 1, 16384), repeats = argument(argc, argv, 2, 20);
    size_t count = (size_t)n * n;
    struct grid grid = {n, random_floats(count), calloc(count, sizeof(float))};
    start_timing();
    for (int r = 0; r < repeats; r++)
        relax(&grid);
    REPORT(grid.v, count);
}
