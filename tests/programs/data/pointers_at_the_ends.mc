// A pointer past the end of one array may equal the start of the next, and one may count from 1.
#include <stdio.h>
#include <stdlib.h>

enum { N = 4096 };
static int left[N], middle[N], right[N];

static void advance(int *data)
{
#pragma mc parallel for
    for (int i = 0; i < N; i++)
        data[i] += i % 9 + 1;
}

static long drain_backwards(int *end, int count)
{
    long sum = 0;
    while (count-- > 0)
        sum += (*--end)++;
    return sum;
}

static long scatter_from_one(int *from_one)
{
    long sum = 0;
    for (int i = 1; i <= 50; i++)
        sum += from_one[i * i]++;
    return sum;
}

int main(void)
{
    int *arrays[] = {left, middle, right, calloc(N, sizeof(int))};
    for (int round = 0; round < 8; round++) {
        int *data = arrays[round % 4];
        advance(data);
        printf("%ld\n", drain_backwards(data + N, 3000));
        advance(data);
        printf("%ld\n", scatter_from_one(data - 1));
    }
}
