// A stack array's device copy dies with its frame or block, and never overwrites what lives there next.
// SANITIZE
#include <stdio.h>

enum { N = 512 };

static void triple(int *data, int add)
{
#pragma mc parallel for
    for (int i = 0; i < N; i++)
        data[i] = 3 * data[i] + add + i;
}

__attribute__((noinline)) static int on_device(int seed)
{
    int local[N] = {seed, seed + 1};
    triple(local, seed);
    int picked = local[1] + local[N - 1];
    triple(local, 1000); // Left unread on the device.
    return picked;
}

__attribute__((noinline)) static long on_host(int seed, int *other)
{
    volatile int local[2 * N];
    for (int i = 0; i < 2 * N; i++)
        local[i] = seed;
    triple(other, seed);
    fflush(stdout);
    long sum = other[9];
    for (int i = 0; i < 2 * N; i++)
        sum += local[i];
    return sum;
}

int main(void)
{
    static int lasting[N];
    for (int round = 1; round <= 3; round++) {
        printf("device %d\n", on_device(round));
        printf("again %d\n", on_device(10 * round));
        printf("host %ld\n", on_host(round, lasting));
        int scoped[N] = {0};
        triple(scoped, round);
        printf("scoped %d\n", scoped[100]);
    }
    return 0;
}
