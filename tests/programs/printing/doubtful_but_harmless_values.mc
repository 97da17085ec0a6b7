// Code that compilers warn of, but whose doubtful part never runs, builds cleanly for each device.
#include <stdio.h>

enum { N = 40, GROUPS = 0, BITS = 40 };
static int out[N];

int main(void)
{
    int never = 0;
#pragma mc parallel for
    for (unsigned i = 0; i < N; i++) {
        int pair[2] = {(int)i, 3}, last;
        unsigned char byte = i;
        out[i] = (i >= 0) + (byte > -1) + pair[i % 2];
        if (never)
            out[i] = out[i] / GROUPS + (out[i] << BITS) + pair[2] + last;
        last = 5;
        for (unsigned k = i; k > 2; k -= 3)
            out[i] += last * k;
    }
    for (int i = 0; i < N; i++)
        printf("%d\n", out[i]);
}
