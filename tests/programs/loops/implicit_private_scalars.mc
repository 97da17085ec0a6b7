// A scalar from outside needs no clause if no iteration reads what another left in it.
// OCLGRIND
#include <math.h>
#include <stdio.h>

enum { N = 203 };
static int in[N], out[N];

static void report(const char *name, int value)
{
    long sum = 0;
    for (int i = 0; i < N; i++)
        sum += (long)out[i] * (i + 1);
    printf("%s %ld %d\n", name, sum, value);
}

static void divide(int a, int b, int *quotient, int *remainder)
{
    *quotient = a / b;
    *remainder = a % b;
}

static void run(int mode, int m)
{
    int i, k, t = -1, q, r = -2, best = -3, where = -4, found = 0, once = 10;
#pragma mc parallel for
    for (i = 0; i < N; i++) {
        if (in[i] > 50)
            t = in[i] * 2;
        out[i] = 1;
        if (in[i] > 50)
            out[i] = t;
    }
    report("same_test_twice", t);
#pragma mc parallel for
    for (i = 0; i < N; i++) {
        if (mode)
            t = in[i];
        out[i] = t;
    }
    report("invariant_test", t);
#pragma mc parallel for
    for (i = 0; i < N; i++) {
        for (k = 0; k < m; k++)
            if (k == 0 || in[(i + k) % N] > best)
                best = in[(i + k) % N];
        out[i] = best;
    }
    report("set_in_first_pass", best);
#pragma mc parallel for
    for (i = 0; i < N; i++) {
        switch (i % 3) {
        case 0:
            t = 7;
            break;
        case 1:
        case 2:
            t = i;
        }
        out[i] = t;
    }
    report("every_case", t);
#pragma mc parallel for
    for (i = 0; i < N; i++) {
        divide(in[i], 7, &q, &r);
        out[i] = q - r;
    }
    report("set_by_helper", r);
    int exponent;
#pragma mc parallel for
    for (i = 0; i < N; i++)
        out[i] = (int)(64 * frexp(in[i] + 1, &exponent)), out[i] += exponent;
    report("set_by_library", exponent);
#pragma mc parallel for
    for (i = 0; i < N; i++) {
        if (in[i] % 10 == m)
            where = i;
        if (in[i] == 1000 * mode + in[17])
            found = 1;
        if (i == 5)
            once += in[i];
    }
    report("last_to_set_it", where);
    printf("found %d once %d k %d\n", found, once, k);
}

int main(void)
{
    for (int i = 0; i < N; i++)
        in[i] = (i * 37 + 11) % 101;
    run(1, 4);
    run(0, 0);
    return 0;
}
