// A loop of more than 2^31 iterations runs in slices, and the last slice leaves the last value.
// DEVICES: cuda opencl
// PROFILE: launches=1
// UNCHECKED: the interpreter would take minutes
#include <stdio.h>

static int marks[64];

int main(void)
{
    long last = 0;
#pragma mc parallel for lastprivate(last)
    for (long i = 0; i < (1L << 31) + 5; i++) {
        last = i;
        if (i % (1L << 26) == 3)
            marks[i >> 26] = (int)(i >> 10);
    }
    printf("%ld %d %d %d\n", last, marks[1], marks[16], marks[32]);
}
