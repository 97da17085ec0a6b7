// Memory that is written as one type and read as another keeps the order of its accesses.
// OCLGRIND
#include <stdio.h>

typedef unsigned __attribute__((may_alias)) any_word;

enum { N = 64 };
static float values[N];
static long out[N];

static void swap(const float **a, const float **b)
{
    const float *held = *a;
    *a = *b;
    *b = held;
}

int main(void)
{
    static float evens[N], odds[N];
    for (int i = 0; i < N; i++)
        evens[i] = 2 * i, odds[i] = 2 * i + 1;
#pragma mc parallel for
    for (int i = 0; i < N; i++) {
        values[i] = i + 0.5f;
        any_word *bits = (any_word *)&values[i];
        *bits ^= 0x80000000u;
        out[i] = values[i] * 2;

        _Alignas(8) unsigned char bytes[16];
        for (int k = 0; k < 16; k++)
            bytes[k] = i + k;
        out[i] += ((any_word *)bytes)[i % 4];

        const float *front = evens + i, *back = odds + i;
        if (i % 3)
            swap(&front, &back);
        out[i] += *front * 3 + *back + (front == &evens[i]);
    }
    for (int i = 0; i < N; i++)
        printf("%ld\n", out[i]);
}
