// Iterations that keep apart by their data, or by a clamp, are believed.
// FLAGS: --from=openmp
#include <omp.h>
#include <stdio.h>

enum { BOXES = 40, ROOM = 8 };
static int count[BOXES];
static double energy[BOXES * ROOM];

static void transpose(int n, int tile, double *from, double *to)
{
#pragma omp parallel for
    for (int top = 0; top < n; top += tile)
        for (int left = 0; left < n; left += tile)
            for (int i = top; i < (top + tile < n ? top + tile : n); i++)
                for (int j = left; j < (left + tile < n ? left + tile : n); j++) {
                    to[i * n + j] = from[j * n + i];
                    from[j * n + i] += j;
                }
}

int main(void)
{
    for (int box = 0; box < BOXES; box++)
        count[box] = box % (ROOM + 1);
#pragma omp parallel for
    for (int box = 0; box < BOXES; box++)
        for (int atom = ROOM * box; atom < ROOM * box + count[box]; atom++)
            energy[atom] += atom;

    /* The standard's own allocator gives memory that stays on the device, as malloc does. */
    // PROFILE: to_device_bytes<=6000
    int n = 17, device = omp_get_default_device();
    double *copy = omp_target_alloc(n * n * sizeof *copy, device), sum = 0;
    for (int round = 0; round < 3; round++) {
        transpose(n, 5, energy, copy);
        transpose(n, 5, copy, energy);
    }
    for (int i = 0; i < BOXES * ROOM; i++)
        sum += energy[i] * (i % 11);
    printf("%g\n", sum);
    omp_target_free(copy, device);
}
