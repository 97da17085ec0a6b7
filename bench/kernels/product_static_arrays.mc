// A matrix product in the corner of static 2D arrays; n is at most 4,112.
// Usage: product_static_arrays [n] [repeats]
// BENCH: gpu=4096 cpu=512 power=3 plain=sgemm
// ARGS: 133 2
#include "../workload.h"

enum { LIMIT = 4112 };
static float a[LIMIT][LIMIT], b[LIMIT][LIMIT], c[LIMIT][LIMIT];

int main(int argc, char **argv)
{
    int n = argument(argc, argv, 1, 4096), repeats = argument(argc, argv, 2, 3);
    if (n > LIMIT)
        return 1;
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            a[i][j] = next_random() / 16777216.0f;
            b[i][j] = next_random() / 16777216.0f;
        }
    start_timing();
    for (int r = 0; r < repeats; r++) {
#pragma mc parallel for collapse(2)
        for (int i = 0; i < n; i++)
            for (int j = 0; j < n; j++) {
                float sum = 0;
                for (int k = 0; k < n; k++)
                    sum += a[i][k] * b[k][j];
                c[i][j] = sum;
            }
    }
    REPORT((float *)c, (size_t)n * LIMIT);
}
