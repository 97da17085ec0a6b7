// Subscripts pass 2^32, in a flat loop, in a grid and in a reduction.
// DEVICES: cuda
// UNCHECKED: the interpreter would take minutes
#include <stdio.h>
#include <stdlib.h>

int main(void)
{
    const long rows = 65537, columns = 65600, n = rows * columns;
    unsigned char *a = malloc(n);
#pragma mc parallel for
    for (long i = 0; i < n; i++)
        a[i] = i >> 26;
#pragma mc parallel for collapse(2)
    for (int y = rows - 100; y < rows; y++)
        for (int x = 0; x < columns; x++)
            a[y * columns + x] += x;
    long sum = 0;
#pragma mc parallel for reduction(+ : sum)
    for (long i = 0; i < n; i += 61)
        sum += a[i];
    printf("%ld %d %d %d\n", sum, a[(1L << 31) + 5], a[(1L << 32) + 5], a[n - 1]);
    free(a);
}
