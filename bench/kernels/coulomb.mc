// The potential of 4 n point charges on an n x n plane.
// Usage: coulomb [n] [repeats]
// BENCH: gpu=2048 cpu=256 power=3
// ARGS: 47 1
// OCLGRIND
#include "../workload.h"

struct atom {
    float x, y, z, charge;
};

int main(int argc, char **argv)
{
    int n = argument(argc, argv, 1, 2048), repeats = argument(argc, argv, 2, 5);
    int count = 4 * n;
    struct atom *atoms = (struct atom *)random_floats(4 * (size_t)count);
    float *potential = malloc((size_t)n * n * sizeof *potential), spacing = 1.0f / n;
    start_timing();
    for (int r = 0; r < repeats; r++) {
#pragma mc parallel for collapse(2)
        for (int y = 0; y < n; y++)
            for (int x = 0; x < n; x++) {
                float sum = 0;
                for (int a = 0; a < count; a++) {
                    float dx = x * spacing - atoms[a].x, dy = y * spacing - atoms[a].y;
                    float dz = 0.1f + atoms[a].z;
                    sum += atoms[a].charge / sqrtf(dx * dx + dy * dy + dz * dz);
                }
                potential[y * n + x] = sum;
            }
    }
    REPORT(potential, (size_t)n * n);
}
