// A subscript that is a wrapped product, cut down by a shift or a mask, reaches all that it can.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { BITS = 16, SIZE = 1 << BITS, N = 300 };

static int *new_table(void)
{
    int *table = malloc(SIZE * sizeof *table);
    for (int k = 0; k < SIZE; k++)
        table[k] = k * 13 % 1009;
    return table;
}

int main(int argc, char **argv)
{
    (void)argv;
    int *a = new_table(), *b = new_table(), *c = new_table(), *d = new_table(), *e = new_table();
    int out[N], width = 7 + argc;
    uint64_t seed = 0x9E3779B97F4A7C14u + argc, mask = SIZE - argc;
#pragma mc parallel for
    for (size_t i = 0; i < N; i++)
        out[i] = a[i * seed >> (64 - BITS)] + b[(uint32_t)i * 2654435761u >> (32 - BITS)] +
                 c[i * seed & mask] + d[(int)i * 100 & -width] + e[i * seed / (UINT64_MAX / 1000)];
    for (int i = 0; i < N; i++)
        printf("%d\n", out[i]);
}
