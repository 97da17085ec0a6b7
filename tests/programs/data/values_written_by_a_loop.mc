// Scalars and members that one loop writes through a pointer are values of the next, and of the host.
#include <stdio.h>

enum { N = 500 };
static struct {
    int count;
    double gain;
} state = {10, 1};
int offset;
static double data[N];

static void grow(int *count, double *gain, int *shift)
{
#pragma mc parallel for
    for (int i = 0; i < 3; i++) {
        if (i == 0)
            *count += 100;
        if (i == 1)
            *gain *= 2;
        if (i == 2)
            *shift += 3;
    }
}

int main(void)
{
    for (int round = 0; round < 4; round++) {
        int local = round;
        grow(&state.count, &state.gain, round % 2 ? &local : &offset);
#pragma mc parallel for
        for (int i = 0; i < state.count; i++)
            data[i] += state.gain * i + offset + local;
        offset++;
        printf("%d %d %g\n", local, offset, data[state.count - 1]);
    }
}
