// A callee reaches globals that are hidden, or not yet declared, where the loop stands.
#include <stdio.h>

enum { N = 70 };
static int gain = 3, bias = 6, *target;
static long out[N];

static long shaped(int i);

static void run(int gain)
{
    long *target = out;
    enum { bias = 100 };
#pragma mc parallel for
    for (int i = 0; i < N; i++)
        target[i] += gain * shaped(i) + bias;
}

static int late[4] = {1, 2, 3, 4};
static double scale = 2;

static long shaped(int i)
{
    static int signs[2] = {1, -1};
    static const int offset = 11;
    return gain * i + late[i % 4] * signs[i % 2] + offset + bias + (long)scale + target[i % 2];
}

int main(void)
{
    int pair[2] = {5, 6};
    target = pair;
    run(2);
    gain = 4, bias = 1, late[1] = 9, scale = 5, pair[1] = 8;
    run(7);
    for (int i = 0; i < N; i += 9)
        printf("%ld\n", out[i]);
}
