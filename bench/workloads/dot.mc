// A dot product in double precision. Usage: dot [n] [repeats]
// BENCH: gpu=134217728 cpu=8388608 power=1
// ARGS: 9001 3
// ARGS: 67 3
// OCLGRIND: --stage=always --shared-mem=2048
#include "../workload.h"

int main(int argc, char **argv)
{
    int n = argument(argc, argv, 1, 1 << 27), repeats = argument(argc, argv, 2, 20);
    double *x = random_doubles(n), *y = random_doubles(n), sum = 0;
    start_timing();
    for (int r = 0; r < repeats; r++) {
#pragma mc parallel for reduction(+ : sum)
        for (int i = 0; i < n; i++)
            sum += x[i] * y[i];
    }
    double result[] = {sum};
    REPORT(result, 1);
}
