// y = a x + y. Usage: saxpy [n] [repeats]
// BENCH: gpu=268435456 cpu=16777216 power=1
// ARGS: 9001 3
// ARGS: 67 3
// OCLGRIND: --stage=always --shared-mem=2048
#include "../workload.h"

int main(int argc, char **argv)
{
    int n = argument(argc, argv, 1, 1 << 28), repeats = argument(argc, argv, 2, 20);
    float *x = random_floats(n), *y = random_floats(n);
    start_timing();
    for (int r = 0; r < repeats; r++) {
#pragma mc parallel for
        for (int i = 0; i < n; i++)
            y[i] = 0.5f * x[i] + y[i];
    }
    REPORT(y, n);
}
