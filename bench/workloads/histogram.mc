// A byte histogram, as an array reduction. Usage: histogram [n] [repeats]
// BENCH: gpu=1073741824 cpu=16777216 power=1
// ARGS: 9001 3
// ARGS: 67 3
// OCLGRIND: --stage=always --shared-mem=2048
#include "../workload.h"

int main(int argc, char **argv)
{
    int n = argument(argc, argv, 1, 1 << 30), repeats = argument(argc, argv, 2, 20);
    unsigned char *bytes = malloc(n);
    for (int i = 0; i < n; i++)
        bytes[i] = next_random() >> 16;
    unsigned counts[256] = {0};
    start_timing();
    for (int r = 0; r < repeats; r++) {
#pragma mc parallel for reduction(+ : counts[0 : 256])
        for (int i = 0; i < n; i++)
            counts[bytes[i]]++;
    }
    REPORT(counts, 256);
}
