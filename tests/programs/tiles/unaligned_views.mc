// Views that start and end at any offset are read and written exactly, whatever width the accesses take.
// OCLGRIND: --stage=always --shared-mem=2048
#include <stdio.h>
#include <stdlib.h>

enum { SIZE = 4200 };

static void blend(int n, float *y, const float *x, unsigned char *mask)
{
#pragma mc parallel for
    for (int i = 0; i < n; i++) {
        y[i] += 2 * x[i] + x[i - 1];
        mask[i] += (unsigned char)x[i];
    }
}

int main(void)
{
    float *x = malloc(SIZE * sizeof *x), *y = calloc(SIZE, sizeof *y);
    unsigned char *mask = calloc(SIZE, 1);
    for (int i = 0; i < SIZE; i++)
        x[i] = i % 17;
    for (int from = 1; from <= 4; from++)
        for (int to = 0; to < 4; to++)
            blend(4093 + from + to, y + to, x + from, mask + from + 2 * to);
    blend(3, y + SIZE - 3, x + SIZE - 3, mask + SIZE - 3);
    long ys = 0, masks = 0;
    for (int i = 0; i < SIZE; i++) {
        ys += (long)y[i] * (i + 1);
        masks += mask[i] * (i + 1);
    }
    printf("ys %ld\nmasks %ld\nuntouched %d\n", ys, masks, (int)y[4103]);
    return 0;
}
