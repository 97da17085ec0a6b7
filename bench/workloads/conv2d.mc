// A 9 x 9 image filter. Usage: conv2d [n] [repeats]
// BENCH: gpu=8192 cpu=1024 power=2
// ARGS: 67 1
// ARGS: 260 2
// OCLGRIND: --stage=always --shared-mem=2048
#include "../workload.h"

enum { WIDTH = 9 };

int main(int argc, char **argv)
{
    int n = argument(argc, argv, 1, 8192), repeats = argument(argc, argv, 2, 20);
    int padded = n + WIDTH - 1;
    float *image = random_floats((size_t)padded * padded), *filter = random_floats(WIDTH * WIDTH);
    float *out = malloc((size_t)n * n * sizeof *out);
    start_timing();
    for (int r = 0; r < repeats; r++) {
#pragma mc parallel for collapse(2)
        for (int y = 0; y < n; y++)
            for (int x = 0; x < n; x++) {
                float sum = 0;
                for (int dy = 0; dy < WIDTH; dy++)
                    for (int dx = 0; dx < WIDTH; dx++)
                        sum += filter[dy * WIDTH + dx] * image[(y + dy) * padded + x + dx];
                out[y * n + x] = sum;
            }
    }
    REPORT(out, (size_t)n * n);
}
