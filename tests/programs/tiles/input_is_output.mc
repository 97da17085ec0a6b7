// An iteration sees its own writes through an input that turns out at run time to be the output.
// OCLGRIND: --stage=always --shared-mem=2048
#include <stdio.h>

enum { ROWS = 150, COLS = 45 };
static unsigned first[ROWS * COLS], second[ROWS * COLS], mixer[COLS * COLS];

// Each iteration touches only its own row of in and out.
static void mix_rows(unsigned *out, const unsigned *in)
{
#pragma mc parallel for
    for (int i = 0; i < ROWS; i++)
        for (int j = 0; j < COLS; j++) {
            unsigned sum = 0;
            for (int k = 0; k < COLS; k++)
                sum += in[i * COLS + k] * mixer[k * COLS + j];
            out[i * COLS + j] = sum % 1009;
        }
    unsigned long total = 0;
    for (int i = 0; i < ROWS * COLS; i++)
        total += (unsigned long)out[i] * (i + 1);
    printf("total %lu\n", total);
}

int main(void)
{
    for (int i = 0; i < ROWS * COLS; i++)
        first[i] = i * 17 % 23;
    for (int i = 0; i < COLS * COLS; i++)
        mixer[i] = i * i % 13;
    unsigned *volatile chosen = second;
    mix_rows(chosen, first);
    mix_rows(chosen, second);
    chosen = first;
    mix_rows(chosen, second);
    return 0;
}
