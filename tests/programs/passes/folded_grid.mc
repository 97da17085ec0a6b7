// Five levels fold into three axes, and no tile straddles two of the folded ones.
// FLAGS: --stage=always
// EXPLAIN: with 2 more folded into z
// PROFILE: shared_bytes>=1
// OCLGRIND
#include "common.h"

static void convolve(int images, int groups, int filters, int n)
{
    int planes = images * groups, side = n + 2;
    int *in = FILLED(int, planes * side * side), *taps = FILLED(int, filters * 9);
    int *out = FILLED(int, planes * filters * n * n);
#pragma mc parallel for collapse(5)
    for (int image = 0; image < images; image++)
        for (int group = 0; group < groups; group++)
            for (int f = 0; f < filters; f++)
                for (int y = 0; y < n; y++)
                    for (int x = 0; x < n; x++) {
                        int plane = image * groups + group, sum = 0;
                        for (int v = 0; v < 3; v++)
                            for (int u = 0; u < 3; u++)
                                sum += in[(plane * side + y + v) * side + x + u] *
                                       taps[f * 9 + v * 3 + u];
                        out[((plane * filters + f) * n + y) * n + x] = sum;
                    }
    SHOW(out, planes * filters * n * n);
}

int main(void)
{
    convolve(2, 3, 3, 11);
    convolve(3, 2, 8, 11);
}
