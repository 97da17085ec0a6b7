// A private or reduction variable that the loop also reaches through a pointer has serial values.
// HOST: a pointer overlaps each of them
#include <stdio.h>

enum { N = 300 };
static int out[N];

static void run(int aliased)
{
    int work[2] = {0}, t = 0, sum = 0, other[2] = {5, 6};
    const int *in_work = aliased ? work : other, *in_t = aliased ? &t : other;
    const int *in_sum = aliased ? &sum : other;
#pragma mc parallel for
    for (int i = 0; i < N; i++) {
        work[0] = i;
        work[1] = 2 * i;
        t = work[i % 2];
        out[i] = in_work[1] + *in_t;
    }
    printf("%d %d %d %d\n", out[7], out[N - 2], work[1], t);
#pragma mc parallel for reduction(+ : sum)
    for (int i = 0; i < N; i++) {
        if (i % 100 == 3)
            t = i;
        sum += 1 + *in_sum % 3;
    }
    printf("%d %d\n", sum, t);
}

int main(void)
{
    run(1);
    run(0);
    return 0;
}
