// A convolution layer: 3 x 3 filters from 64 channels to 64, on an n x n image.
// Usage: conv_layer [n] [repeats]
// BENCH: gpu=512 cpu=64 power=2
// ARGS: 7 1
#include "../workload.h"

int main(int argc, char **argv)
{
    int n = argument(argc, argv, 1, 512), repeats = argument(argc, argv, 2, 5);
    int channels = 64, side = n + 2;
    float *in = random_floats((size_t)channels * side * side);
    float *weight = random_floats((size_t)channels * channels * 9), *bias = random_floats(channels);
    float *out = malloc((size_t)channels * n * n * sizeof *out);
    start_timing();
    for (int r = 0; r < repeats; r++) {
#pragma mc parallel for collapse(3)
        for (int o = 0; o < channels; o++)
            for (int y = 0; y < n; y++)
                for (int x = 0; x < n; x++) {
                    float sum = bias[o];
                    for (int c = 0; c < channels; c++)
                        for (int dy = 0; dy < 3; dy++)
                            for (int dx = 0; dx < 3; dx++)
                                sum += weight[((o * channels + c) * 3 + dy) * 3 + dx] *
                                       in[(c * side + y + dy) * side + x + dx];
                    out[(o * n + y) * n + x] = fmaxf(sum, 0);
                }
    }
    REPORT(out, (size_t)channels * n * n);
}
