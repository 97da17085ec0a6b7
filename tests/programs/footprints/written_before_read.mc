// An array is not uploaded if its parts are written in full, or if it is written before it is read.
// DEVICES: cuda opencl
// PROFILE: to_device_bytes=0
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    (void)argv;
    int n = 999 + argc, *force = malloc(3 * n * sizeof *force), *sums = malloc(4 * n * sizeof *sums);
#pragma mc parallel for
    for (int i = 0; i < n; i++) {
        force[3 * i] = i;
        force[3 * i + 2] = 2 * i;
        force[3 * i + 1] = -i;
        for (int j = 0; j < 4; j++)
            sums[4 * i + j] = 0;
        for (int k = 0; k < i % 5; k++)
            for (int j = 0; j < 4; j++)
                sums[4 * i + j] += force[3 * i + 1] * j + k;
    }
    long total = 0;
    for (int k = 0; k < 3 * n; k++)
        total += (long)k * force[k] + sums[k + n];
    printf("%ld\n", total);
}
