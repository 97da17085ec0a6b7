// A block has min(n / 8, 1024) threads, at least 1, and an empty loop starts no block.
// An OpenCL driver may allow fewer; tests/command has the rule on PoCL.
// DEVICES: cuda
#include <stdio.h>

static int data[8192];

static void report(int n)
{
    long sum = 0;
    for (int i = 0; i < 8192; i++)
        sum += (long)data[i] * (i % 7 + 1);
    printf("%d %ld\n", n, sum);
}

int main(void)
{
    volatile int sizes[] = {0, 7, 100, 8191, 8192};
    int n = sizes[0];
    // PROFILE: launches=1 grid=[0,1,1]
#pragma mc parallel for
    for (int i = 0; i < n; i++)
        data[i] += i;
    report(n);
    n = sizes[1];
    // PROFILE: block=[1,1,1]
#pragma mc parallel for
    for (int i = 0; i < n; i++)
        data[i] += i;
    report(n);
    n = sizes[2];
    // PROFILE: block=[12,1,1]
#pragma mc parallel for
    for (int i = 0; i < n; i++)
        data[i] += i;
    report(n);
    n = sizes[3];
    // PROFILE: block=[1023,1,1]
#pragma mc parallel for
    for (int i = 0; i < n; i++)
        data[i] += i;
    report(n);
    n = sizes[4];
    // PROFILE: block=[1024,1,1]
#pragma mc parallel for
    for (int i = 0; i < n; i++)
        data[i] += i;
    report(n);
}
