// A filter of 1,024 taps over a signal of n samples.
// Usage: fir [n] [repeats]
// BENCH: gpu=16777216 cpu=131072 power=1
// ARGS: 301 1
// OCLGRIND
#include "../workload.h"

int main(int argc, char **argv)
{
    int n = argument(argc, argv, 1, 16777216), repeats = argument(argc, argv, 2, 5);
    int taps = 1024;
    float *signal = random_floats((size_t)n + taps - 1), *weight = random_floats(taps);
    float *out = malloc(n * sizeof *out);
    start_timing();
    for (int r = 0; r < repeats; r++) {
#pragma mc parallel for
        for (int i = 0; i < n; i++) {
            float sum = 0;
            for (int t = 0; t < taps; t++)
                sum += weight[t] * signal[i + t];
            out[i] = sum;
        }
    }
    REPORT(out, n);
}
