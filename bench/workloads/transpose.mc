// A matrix transpose. Usage: transpose [n] [repeats]
// BENCH: gpu=16384 cpu=2048 power=2
// ARGS: 131 2
// ARGS: 260 2
// OCLGRIND: --stage=always --shared-mem=2048
#include "../workload.h"

static void transpose(int n, float in[n][n], float out[n][n])
{
#pragma mc parallel for collapse(2)
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++)
            out[j][i] = in[i][j];
}

int main(int argc, char **argv)
{
    int n = argument(argc, argv, 1, 16384), repeats = argument(argc, argv, 2, 20);
    size_t count = (size_t)n * n;
    float *in = random_floats(count), *out = malloc(count * sizeof *out);
    start_timing();
    for (int r = 0; r < repeats; r++)
        transpose(n, (float(*)[n])in, (float(*)[n])out);
    REPORT(out, count);
}
