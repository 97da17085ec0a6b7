// Threads past the loop's end help to load tiles, and fail the tests that follow. PoCL's optimiser
// lets the first thread of a block decide those tests for all, so it must stay off here.
// FLAGS: --stage=always --shared-mem=4096 --random-plans=49
// EXPLAIN: 1 chunk of 4
#include <stdio.h>
#include <stdlib.h>

int main(void)
{
    long *in = malloc(20 * 64 * sizeof *in), *out = malloc(64 * 42 * sizeof *out), digest = 0;
    for (int at = 0; at < 64 * 42; at++)
        out[at] = in[at / 3 + 384] = in[at % 384] = at % 7;
#pragma mc parallel for collapse(2)
    for (int i = 0; i < 63; i++)
        for (int j = 0; j < 41; j++) {
            out[i * 42 + j] *= 2;
            for (int k = 0; k < 5; k++)
                for (int l = 0; l < 4; l++)
                    out[i * 42 + j] += in[(k * 4 + l) * 64 + i] + (k & 7);
        }
    for (int at = 0; at < 64 * 42; at++)
        digest += out[at] * (at % 251 + 1);
    printf("%ld\n", digest);
}
