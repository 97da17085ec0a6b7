// The Euclidean distance between each two of n points in 128 dimensions.
// Usage: distances [n] [repeats]
// BENCH: gpu=8192 cpu=1024 power=2
// ARGS: 53 1
// OCLGRIND
#include "../workload.h"

int main(int argc, char **argv)
{
    int n = argument(argc, argv, 1, 8192), repeats = argument(argc, argv, 2, 5);
    int dimensions = 128;
    float *points = random_floats((size_t)n * dimensions);
    float *distance = malloc((size_t)n * n * sizeof *distance);
    start_timing();
    for (int r = 0; r < repeats; r++) {
#pragma mc parallel for collapse(2)
        for (int i = 0; i < n; i++)
            for (int j = 0; j < n; j++) {
                float sum = 0;
                for (int d = 0; d < dimensions; d++) {
                    float gap = points[i * dimensions + d] - points[j * dimensions + d];
                    sum += gap * gap;
                }
                distance[i * n + j] = sqrtf(sum);
            }
    }
    REPORT(distance, (size_t)n * n);
}
