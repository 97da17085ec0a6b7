// A few sources and receivers, found through index arrays, move alone. A sweep moves the array.
// PROFILE: to_device_bytes<=450000 to_host_bytes<=500000
#include <stdio.h>
#include <stdlib.h>

int main(int argc, char **argv)
{
    int n = 100000, *u = calloc(n, sizeof *u), sources[] = {10, 70000}, receivers[] = {11, 99999};
    long sum = 0;
    for (int step = 0; step < 20; step++) {
        for (int k = 0; k < 2; k++)
            u[sources[k]] += step;
#pragma mc parallel for
        for (int i = 0; i < n; i++)
            u[i] += i % 5;
        for (int k = 0; k < 2; k++)
            sum += u[receivers[k]];
        for (int k = 0; argv[argc - 1][k]; k++)
            sum += argv[argc - 1][k] == 0;
    }
    for (int i = 0; i < n; i++)
        sum += u[i * 7 % n];
    printf("%ld\n", sum);
    free(u);
}
