// A 27-point stencil on a 3D grid.
// Usage: stencil27 [n] [repeats]
// BENCH: gpu=512 cpu=128 power=3
// ARGS: 19 1
// OCLGRIND
#include "../workload.h"

int main(int argc, char **argv)
{
    int n = argument(argc, argv, 1, 512), repeats = argument(argc, argv, 2, 20);
    size_t count = (size_t)n * n * n;
    float *u = random_floats(count), *v = calloc(count, sizeof *v), *weight = random_floats(27);
    start_timing();
    for (int r = 0; r < repeats; r++) {
#pragma mc parallel for collapse(3)
        for (int z = 1; z < n - 1; z++)
            for (int y = 1; y < n - 1; y++)
                for (int x = 1; x < n - 1; x++) {
                    float sum = 0;
                    for (int dz = -1; dz <= 1; dz++)
                        for (int dy = -1; dy <= 1; dy++)
                            for (int dx = -1; dx <= 1; dx++)
                                sum += weight[(dz + 1) * 9 + (dy + 1) * 3 + dx + 1] *
                                       u[((z + dz) * n + y + dy) * n + x + dx];
                    v[(z * n + y) * n + x] = sum;
                }
    }
    REPORT(v, count);
}
