// All-pairs gravity. Every thread reads all bodies, far more than shared memory holds.
// Usage: nbody [n] [repeats]
// BENCH: gpu=131072 cpu=8192 power=2
// ARGS: 301 1
// ARGS: 2501 2
// MEMORY: 48K
// OCLGRIND: --stage=always --shared-mem=2048
#include "../workload.h"

typedef struct {
    float x, y, z, mass;
} Body;

int main(int argc, char **argv)
{
    int n = argument(argc, argv, 1, 131072), repeats = argument(argc, argv, 2, 5);
    Body *bodies = (Body *)random_floats(4 * (size_t)n);
    float *force = malloc(3 * (size_t)n * sizeof *force);
    start_timing();
    for (int r = 0; r < repeats; r++) {
#pragma mc parallel for
        for (int i = 0; i < n; i++) {
            float fx = 0, fy = 0, fz = 0;
            for (int j = 0; j < n; j++) {
                float dx = bodies[j].x - bodies[i].x;
                float dy = bodies[j].y - bodies[i].y;
                float dz = bodies[j].z - bodies[i].z;
                float inverse = 1.0f / sqrtf(dx * dx + dy * dy + dz * dz + 0.01f);
                float pull = bodies[j].mass * inverse * inverse * inverse;
                fx += pull * dx;
                fy += pull * dy;
                fz += pull * dz;
            }
            force[3 * i] = fx;
            force[3 * i + 1] = fy;
            force[3 * i + 2] = fz;
        }
    }
    REPORT(force, 3 * (size_t)n);
}
