// A clamped, wrapped, narrow or guarded subscript moves only what it can reach of a large array.
// DEVICES: cuda opencl
// PROFILE: to_device_bytes<=40000
#include <stdio.h>
#include <stdlib.h>

#define CLAMP(x, low, high) ((x) < (low) ? (low) : (x) > (high) ? (high) : (x))

enum { LARGE = 1 << 20 };
static const int sizes[] = {3, 500, 700};

int main(int argc, char **argv)
{
    (void)argv;
    int n = 499 + argc, *table = malloc(LARGE * sizeof *table), *out = malloc(n * sizeof *out);
    for (int k = 0; k < LARGE; k++)
        table[k] = k * 7 % 1001 - 200;
#pragma mc parallel for
    for (int i = 0; i < sizes[argc]; i++) {
        int key = table[i];
        out[i] = table[CLAMP(key, 0, n - 1)] + table[i > 0 ? i - 1 : n - 1] +
                 table[(unsigned char)key] + table[(i + 7) % n] + table[key & 63];
    }
#pragma mc parallel for
    for (int i = 0; i < LARGE; i++)
        if (i >= LARGE - n)
            out[LARGE - 1 - i] += table[i];
    for (int i = 0; i < n; i++)
        printf("%d\n", out[i]);
}
