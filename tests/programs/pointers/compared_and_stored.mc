// Pointers that are compared, subtracted, stored or kept after the loop are the host's own.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 90 };

struct entry {
    const char *label;
    int *value;
};

static int halve(int x, int *remainder)
{
    if (remainder)
        *remainder = x % 2;
    return x / 2;
}

static void relate(int *begin, int *end, const int *optional, long *out)
{
#pragma mc parallel for
    for (int *p = begin; p != end; p++) {
        int odd = 0, half = halve(*p, *p % 3 ? &odd : NULL);
        long sum = (end - p) * 1000 + half + odd + (p == optional) + (uintptr_t)p % 8;
        for (const int *q = p; q < end && q < p + 3; q++)
            sum += *q;
        out[p - begin] = optional ? sum + optional[0] : sum;
    }
}

int main(void)
{
    int *values = malloc(N * sizeof *values), *last = NULL, **table = malloc(N * sizeof *table);
    struct entry *entries = malloc(N * sizeof *entries), reversed[N];
    long out[N];
    for (int i = 0; i < N; i++)
        values[i] = i * 13 % 31, entries[i].label = i % 2 ? "odd" : "even";
#pragma mc parallel for
    for (int i = 0; i < N; i++) {
        last = values + i * 7 % N;
        table[i] = *last % 4 ? last : NULL;
        entries[i].value = last;
    }
#pragma mc parallel for
    for (int i = 0; i < N; i++) {
        struct entry entry = entries[i];
        entry.value += entry.value > values ? -1 : 0;
        reversed[N - 1 - i] = entry;
    }
    for (int with = 0; with < 2; with++) {
        relate(values, values + N, with ? values + 5 : NULL, out);
        for (int i = 0; i < N; i++)
            printf("%ld %d %s %d\n", out[i], table[i] ? *table[i] : -1, reversed[i].label,
                   *reversed[i].value);
    }
    printf("last %td\n", last - values);
}
