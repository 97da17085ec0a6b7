// The covariance of n variables over 2 n observations, given their means.
// Usage: covariance [n] [repeats]
// BENCH: gpu=2048 cpu=256 power=3
// ARGS: 53 1
// OCLGRIND
#include "../workload.h"

int main(int argc, char **argv)
{
    int n = argument(argc, argv, 1, 2048), repeats = argument(argc, argv, 2, 5);
    int rows = 2 * n;
    float *data = random_floats((size_t)rows * n), *mean = calloc(n, sizeof *mean);
    for (int k = 0; k < rows; k++)
        for (int i = 0; i < n; i++)
            mean[i] += data[k * n + i] / rows;
    float *covariance = malloc((size_t)n * n * sizeof *covariance);
    start_timing();
    for (int r = 0; r < repeats; r++) {
#pragma mc parallel for collapse(2)
        for (int i = 0; i < n; i++)
            for (int j = 0; j < n; j++) {
                float sum = 0;
                for (int k = 0; k < rows; k++)
                    sum += (data[k * n + i] - mean[i]) * (data[k * n + j] - mean[j]);
                covariance[i * n + j] = sum / (rows - 1);
            }
    }
    REPORT(covariance, (size_t)n * n);
}
