// Iterations that update one element wherever their data say so keep the serial order.
// HOST: only the data could keep the iterations apart
#include <stdio.h>

struct tally {
    int count;
    double largest;
};

int main(void)
{
    static double x[50000];
    struct tally whole = {0}, *tally = &whole;
    for (int i = 0; i < 50000; i++)
        x[i] = i * 37 % 1001 - 500;
#pragma mc parallel for
    for (int i = 0; i < 50000; i++)
        if (x[i] > 0)
            tally->count++; // WARNING: put '#pragma mc atomic' before it
#pragma mc parallel for
    for (int i = 0; i < 50000; i++)
        if (x[i] * i > tally->largest)
            tally->largest = x[i] * i; // WARNING: runs serially
    printf("%d %f\n", whole.count, whole.largest);
}
