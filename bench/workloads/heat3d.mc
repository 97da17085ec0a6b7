// A seven-point stencil on a 3D grid. Usage: heat3d [n] [steps]
// BENCH: gpu=640 cpu=256 power=3
// ARGS: 23 2
// ARGS: 67 3
// OCLGRIND: --stage=always --shared-mem=2048
#include "../workload.h"

static void diffuse(int n, float u[n][n][n], float v[n][n][n])
{
#pragma mc parallel for collapse(3)
    for (int z = 1; z < n - 1; z++)
        for (int y = 1; y < n - 1; y++)
            for (int x = 1; x < n - 1; x++)
                v[z][y][x] = 0.4f * u[z][y][x] +
                             0.1f * (u[z][y][x - 1] + u[z][y][x + 1] + u[z][y - 1][x] +
                                     u[z][y + 1][x] + u[z - 1][y][x] + u[z + 1][y][x]);
}

int main(int argc, char **argv)
{
    int n = argument(argc, argv, 1, 640), steps = argument(argc, argv, 2, 20);
    size_t count = (size_t)n * n * n;
    float *grid[2] = {random_floats(count), random_floats(count)};
    start_timing();
    for (int step = 0; step < steps; step++)
        diffuse(n, (float(*)[n][n])grid[step % 2], (float(*)[n][n])grid[1 - step % 2]);
    REPORT(grid[steps % 2], count);
}
