// Arrays that overlap at a shift known only at run time still give the serial result.
// HOST: where the overlap makes iterations depend on each other, they must run in order
// OCLGRIND: --stage=always --shared-mem=2048
#include <stdio.h>

enum { N = 3000, SLACK = 8 };
static unsigned pool[2 * N + 2 * SLACK];

static void smooth(unsigned *out, const unsigned *in, int n)
{
#pragma mc parallel for
    for (int i = 1; i < n - 1; i++)
        out[i] = (in[i - 1] + 2 * in[i] + in[i + 1]) % 1021;
}

int main(void)
{
    volatile int shifts[] = {N, 0, 3, -2};
    for (int trial = 0; trial < 4; trial++) {
        for (int i = 0; i < 2 * N + 2 * SLACK; i++)
            pool[i] = i * 7 % 100;
        smooth(pool + SLACK + shifts[trial], pool + SLACK, N);
        unsigned long sum = 0;
        for (int i = 0; i < 2 * N + 2 * SLACK; i++)
            sum += (unsigned long)pool[i] * (i + 1);
        printf("trial%d %lu\n", trial, sum);
    }
    return 0;
}
