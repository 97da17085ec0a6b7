// The cost of a launch: prints the microseconds for one run of a loop of 1,000 elements.
#include "../workload.h"

enum { N = 1000, LAUNCHES = 100000 };

static double time_launches(int launches, float *values)
{
    double start = seconds_now();
    for (int r = 0; r < launches; r++) {
#pragma mc parallel for
        for (int i = 0; i < N; i++)
            values[i] += 1;
    }
    return (seconds_now() - start) / launches;
}

int main(void)
{
    float *values = calloc(N, sizeof *values);
    time_launches(1, values); // Starts the device.
    printf("%.3f\n", 1e6 * time_launches(LAUNCHES, values));
    return values[N - 1] != 1 + LAUNCHES;
}
