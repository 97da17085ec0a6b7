// Large private arrays, and those whose length is a variable, stay on the device.
#include <stdio.h>

enum { N = 9000 };
static long out[N];

static long sorted_middle(int n, int seed)
{
    int keys[2 * n + 1];
    for (int k = 0; k <= 2 * n; k++) {
        int key = (seed + k * k * 7) % 101, at = k;
        for (; at > 0 && keys[at - 1] > key; at--)
            keys[at] = keys[at - 1];
        keys[at] = key;
    }
    return keys[n] + sizeof keys;
}

int main(int argc, char **argv)
{
    int n = argc + 4;
    long sum = 0, shifts[n][2];
    for (int k = 0; k < n; k++)
        shifts[k][0] = k, shifts[k][1] = 1;
#pragma mc parallel for reduction(+ : sum)
    for (int i = 0; i < N; i++) {
        long powers[3000];
        for (int k = 0; k < 3000; k += 100)
            powers[k] = k * i;
        sum += powers[i % 30 * 100];
    }
#pragma mc parallel for private(shifts)
    for (int i = 0; i < N; i++) {
        for (int k = 0; k < n; k++)
            shifts[k][1] = i + k;
        out[i] = sorted_middle(n, i) + shifts[i % n][0] * shifts[i * i % n][1];
    }
    for (int i = 0; i < N; i++)
        sum += out[i] * (i % 7);
    printf("sum %ld\n", sum);
}
