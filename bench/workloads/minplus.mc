// Shortest two-hop paths: a matrix product over (min, +), which no BLAS has.
// Usage: minplus [n] [repeats]
// BENCH: gpu=4096 cpu=256 power=3
// ARGS: 67 1
// ARGS: 260 2
// OCLGRIND: --stage=always --shared-mem=2048
#include "../workload.h"

int main(int argc, char **argv)
{
    int n = argument(argc, argv, 1, 4096), repeats = argument(argc, argv, 2, 20);
    size_t count = (size_t)n * n;
    float *cost = random_floats(count), *best = malloc(count * sizeof *best);
    start_timing();
    for (int r = 0; r < repeats; r++) {
#pragma mc parallel for collapse(2)
        for (int from = 0; from < n; from++)
            for (int to = 0; to < n; to++) {
                float shortest = INFINITY;
                for (int via = 0; via < n; via++)
                    shortest = fminf(shortest, cost[from * n + via] + cost[via * n + to]);
                best[from * n + to] = shortest;
            }
    }
    REPORT(best, count);
}
