// Neighbouring elements of any size move together where they are aligned, and alone elsewhere.
// EXPLAIN: with wide accesses
// OCLGRIND
#include "common.h"

static void blend(int n, int skip)
{
    unsigned char *bytes = FILLED(unsigned char, skip + n);
    short *shorts = FILLED(short, n);
    float *floats = FILLED(float, n);
#pragma mc parallel for
    for (int i = 0; i < n; i++) {
        floats[i] += bytes[skip + i] * shorts[i];
        if (shorts[i] > 3)
            shorts[i] = -bytes[skip + i];
    }
    SHOW(floats, n);
    SHOW(shorts, n);
}

int main(void)
{
    blend(40003, 0);
    blend(40003, 1);
}
