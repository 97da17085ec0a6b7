// An inner loop joins the grid only at launches where its passes keep to their own elements.
// EXPLAIN: the inner loop over 'j' is parallel too
// OCLGRIND
#include "common.h"

static void stamp(int rows, int n, int stride)
{
    unsigned *c = FILLED(unsigned, rows * 256);
#pragma mc parallel for
    for (int i = 0; i < rows; i++)
        for (int j = 0; j < n; j++)
            for (int k = 0; k < 3; k++)
                c[i * 256 + j * stride + k] = 3 * c[i * 256 + j * stride + k] + j;
    SHOW(c, rows * 256);
}

int main(void)
{
    for (int stride = 0; stride < 5; stride++)
        stamp(20, 50, stride);
}
