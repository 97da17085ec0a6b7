// Loops that a GPU cannot run still give the serial result, and share data with loops that it can.
// HOST: recursion, a function pointer, malloc, long double and a false if clause
#include <stdio.h>
#include <stdlib.h>

enum { N = 200 };
static long data[N];

static long paths(int n) { return n < 2 ? 1 : paths(n - 1) + paths(n - 2); }
static long twice(long x) { return 2 * x; }
static long negated(long x) { return -x; }

static void add_index(int count)
{
#pragma mc parallel for if(count > 50)
    for (int i = 0; i < count; i++)
        data[i] += i;
}

int main(void)
{
    long (*const rules[2])(long) = {twice, negated};
    add_index(N);
#pragma mc parallel for
    for (int i = 0; i < N; i++)
        data[i] += paths(data[i] % 12);
    add_index(N);
#pragma mc parallel for
    for (int i = 0; i < N; i++) {
        long *box = malloc(sizeof *box);
        *box = rules[i % 2](data[i]);
        data[i] = *box;
        free(box);
    }
    add_index(N);
    add_index(20);
    add_index(N);
#pragma mc parallel for
    for (int i = 0; i < N; i++)
        data[i] = (long)((0x1p60L + data[i]) - 0x1p60L); // A double would lose the low bits.
    add_index(N);
    long sum = 0;
    for (int i = 0; i < N; i++)
        sum += data[i] * (i + 1);
    printf("sum %ld\nseventh %ld\n", sum, data[7]);
    return 0;
}
