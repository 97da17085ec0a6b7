// The host reaches device data as bit-fields, anonymous members, complex parts and whole structs.
#include <complex.h>
#include <stdio.h>

enum { N = 300 };

static struct item {
    unsigned low : 5, high : 9;
    struct {
        int inner;
        unsigned flag : 1;
    };
    float complex wave;
    short tail[3];
} items[N];

static void advance(int *count)
{
#pragma mc parallel for
    for (int i = 0; i < N; i++) {
        items[i].high += items[i].low + i;
        items[i].inner += items[i].flag + items[i].tail[1] + 1;
        items[i].wave += 2;
        if (i == 5)
            *count += items[i].inner;
    }
}

static int inner_of(struct item item)
{
    return item.inner;
}

int count;

int main(void)
{
    struct item *some = items + 5;
    for (int round = 0; round < 3; round++) {
        advance(&count);
        some->low = some->high;
        advance(&count);
        some->flag ^= 1;
        advance(&count);
        __imag__ some[1].wave += __real__ some[1].wave;
        advance(&count);
        items[7] = *some;
        advance(&count);
        count += 1[some->tail]++ + inner_of(items[7]) + (*some).high;
        printf("%d %u %g\n", count, items[7].high, cimagf(items[6].wave));
    }
}
