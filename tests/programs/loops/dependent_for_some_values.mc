// A loop whose iterations meet only for some arguments is accepted, and gives the serial result.
// HOST: the launches whose iterations do meet run serially
#include <stdio.h>

enum { N = 500 };
static int a[4 * N];

static void report(void)
{
    long sum = 0;
    for (int i = 0; i < 4 * N; i++) {
        sum += (long)a[i] * (i + 1);
        a[i] = i % 17;
    }
    printf("%ld\n", sum);
}

static void run(int k)
{
#pragma mc parallel for
    for (int i = 0; i < N; i++)
        a[i + k] += a[i];
    report();
#pragma mc parallel for
    for (int i = 0; i < N; i++)
        a[i * (k % 3)] += i;
    report();
#pragma mc parallel for collapse(2)
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 100; j++)
            a[i * k + j] = 2 * a[i * k + j] + i;
    report();
}

int main(void)
{
    report();
    run(N);
    run(1);
    run(0);
    return 0;
}
