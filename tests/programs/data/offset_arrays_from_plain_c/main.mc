// A plain C file makes pointers that lie far before their arrays.
#include <stdio.h>

int *vector(int first, int last);

int main(void)
{
    int *a = vector(100, 1099), *b = vector(100, 1099), *storage = b + 100;
#pragma mc parallel for
    for (int i = 0; i < 1000; i++)
        storage[i] = i;
    long sum = 0;
    for (int i = 0; i < 1000; i++)
        sum += b[100 + i * 7 % 1000];
    printf("%ld\n", sum);
#pragma mc parallel for
    for (int i = 100; i < 1100; i++)
        a[i] = b[i] + 1;
    for (int i = 0; i < 1000; i++)
        sum += a[100 + i * 7 % 1000];
    printf("%ld\n", sum);
}
