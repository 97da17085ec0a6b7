// The short ways to count down to zero run the serial iterations and leave the serial index.
#include <stdio.h>

static int a[64];

static void count_down(int n)
{
    int i;
    unsigned char small;
#pragma mc parallel for
    for (i = n; i; i--)
        a[i] += 1;
    printf("%d\n", i);
#pragma mc parallel for
    for (i = n; i--;)
        a[i] += 10;
    printf("%d\n", i);
#pragma mc parallel for
    for (i = n; --i >= 0;)
        a[i] += 100;
    printf("%d\n", i);
#pragma mc parallel for
    for (small = n + 1; --small;)
        a[small] += 1000;
    printf("%d\n", small);
#pragma mc parallel for
    for (size_t k = n; k--;)
        a[k] += 10000;
}

int main(void)
{
    count_down(0);
    count_down(1);
    count_down(50);
    for (int i = 0; i < 64; i++)
        printf("%d\n", a[i]);
}
