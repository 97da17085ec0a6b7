// One loop for each thing that an OpenCL device may lack, between two that need none of them.
#include <stdio.h>

enum { N = 1500000 };

struct body {
    float charge;
    double mass;
};

static const double weights[4] = {1, 2, 4, 8};
static float values[N];
static struct body bodies[64];
static long counts[4];
static double masses[4];

int main(void)
{
#pragma mc parallel for
    for (int i = 0; i < N; i++)
        values[i] = i % 100;
#pragma mc parallel for // Doubles, though it declares none.
    for (int i = 0; i < 64; i++)
        values[i] = values[i] * 0.1 < 1.5;
#pragma mc parallel for // Doubles, though it touches none.
    for (int i = 0; i < 64; i++)
        bodies[i].charge = values[i];
#pragma mc parallel for // 64-bit atomics.
    for (int i = 0; i < 64; i++) {
#pragma mc atomic
        counts[i * i % 4] += i;
    }
#pragma mc parallel for PLACEMENT // Both.
    for (int i = 0; i < 64; i++) {
#pragma mc atomic
        masses[i * i % 4] += weights[i % 4];
    }
    int ones = 0;
#pragma mc parallel for reduction(+ : ones)
    for (int i = 0; i < N; i++)
        ones += values[i] == 1;
    printf("%d %g %ld %g\n", ones, bodies[3].charge, counts[1], masses[1]);
}
