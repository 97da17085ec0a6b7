// A launch may come between the parts of one expression, or in the head of a loop.
#include <stdio.h>
#include <string.h>

enum { N = 600 };
static int data[N], copy[N], steps;

static int step(void)
{
#pragma mc parallel for
    for (int i = 0; i < N; i++)
        data[i] = (data[i] * 5 + i) % 997;
    return ++steps;
}

static int *stepped(void)
{
    step();
    return data;
}

static int negate_copy(void)
{
#pragma mc parallel for
    for (int i = 0; i < N; i++)
        copy[i] = -copy[i];
    return 0;
}

static int first_of(const int *values, int ignored)
{
    return values[1] + 0 * ignored;
}

int main(void)
{
    data[7] = step();
    data[8] = 2 * step() + 1;
    printf("%d\n", (step(), data[7]));
    printf("%d\n", step() > 0 && data[8] > 100 ? data[8] : -data[8]);
    printf("%d\n", stepped()[9]);
    stepped()[10] += 4;
    memcpy(copy, stepped(), sizeof copy);
    int firsts = 0;
    for (int round = 0; round < 2; round++)
        firsts += first_of(copy, 0);
    printf("%d %d\n", firsts, first_of(data, step()));
    while (step() < 12 && data[11] != -1)
        data[11]++;
    for (int k = step(), seen = data[12]; k < 16; k = step())
        data[12] += seen;
    switch (step() + 0) {
    case 17:
        printf("%d\n", data[13]);
    }
again:
    data[14] += data[15];
    if (step() < 20)
        goto again;
#pragma mc atomic
    copy[16] += negate_copy() + 1;
    long sum = 0;
    for (int i = 0; i < N; i++)
        sum += (long)(data[i] + 3 * copy[i]) * (i + 1);
    printf("%ld\n", sum);
}
