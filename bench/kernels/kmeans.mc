// The nearest of 100 centres to each of n points in 32 dimensions.
// Usage: kmeans [n] [repeats]
// BENCH: gpu=2097152 cpu=65536 power=1
// ARGS: 131 1
// OCLGRIND
#include "../workload.h"

// Their distances are exact, so rounding cannot decide a tie.
static float *whole_numbers(size_t count)
{
    float *values = malloc(count * sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = next_random() % 256;
    return values;
}

int main(int argc, char **argv)
{
    int n = argument(argc, argv, 1, 2097152), repeats = argument(argc, argv, 2, 5);
    int dimensions = 32, clusters = 100;
    float *points = whole_numbers((size_t)n * dimensions);
    float *centres = whole_numbers((size_t)clusters * dimensions);
    int *nearest = malloc(n * sizeof *nearest);
    start_timing();
    for (int r = 0; r < repeats; r++) {
#pragma mc parallel for
        for (int i = 0; i < n; i++) {
            float least = INFINITY;
            int choice = 0;
            for (int c = 0; c < clusters; c++) {
                float sum = 0;
                for (int d = 0; d < dimensions; d++) {
                    float gap = points[i * dimensions + d] - centres[c * dimensions + d];
                    sum += gap * gap;
                }
                if (sum < least) {
                    least = sum;
                    choice = c;
                }
            }
            nearest[i] = choice;
        }
    }
    REPORT(nearest, n);
}
