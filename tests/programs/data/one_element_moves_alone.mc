// Between launches the host reads one element and writes another. The array stays where it is.
// PROFILE: to_device_bytes<=1100000 to_host_bytes<=100000
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { N = 250000 };

int main(void)
{
    int *data = calloc(N, sizeof *data);
    for (int step = 0; step < 8; step++) {
        struct timespec now;
        clock_gettime(CLOCK_MONOTONIC, &now);
#pragma mc parallel for
        for (int i = 0; i < N; i++)
            data[i] += i % 7 + step;
        data[0] = data[N - 2];
        printf("%s %d\n", step % 2 ? "odd" : "even", data[0]);
    }
    return 0;
}
