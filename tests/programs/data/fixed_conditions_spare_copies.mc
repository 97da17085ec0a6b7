// What a host loop touches only on some steps moves only on those steps.
// PROFILE: to_device_bytes<=410000 to_host_bytes<=1210000
#include <stdio.h>

enum { N = 100000 };
static int data[N];

static long sampled(int step, int first)
{
    if (step % 10 != 9)
        return 0;
    long sum = 0;
    for (int i = first; i < N; i++)
        sum += data[i];
    return sum;
}

int main(void)
{
    for (int step = 0; step < 20; step++) {
#pragma mc parallel for
        for (int i = 0; i < N; i++)
            data[i] += i % 3 + step;
        long sum = 0;
        for (int first = 0; first < 2; first++) {
            sum += sampled(step, first);
            if (step == 4 || step < 0)
                sum += data[first * first * (N - 1)];
            else
                sum += data[first];
        }
        printf("%ld\n", sum);
    }
}
