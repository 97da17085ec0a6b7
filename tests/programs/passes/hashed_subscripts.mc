// Products that wrap say nothing about a subscript's range; the shift after them does.
// The launch must not overflow on them either.
// FLAGS: -fsanitize=signed-integer-overflow -fno-sanitize-recover=all
// OCLGRIND
#include "common.h"

static void look_up(unsigned n, unsigned long factor)
{
    int *a = FILLED(int, 256), *b = FILLED(int, 256), *d = FILLED(int, 256);
    int *c = FILLED(int, 1 << 17), *out = FILLED(int, n);
#pragma mc parallel for
    for (unsigned i = 0; i < n; i++)
        out[i] = a[i * 0x9E3779B97F4A7C15ul >> 56] + 8 * b[i * factor >> 56] +
                 64 * c[i * 2654435761u * 2246822519u >> 15] + 512 * d[(i - 1ul) / (1ul << 56)];
    SHOW(out, n);
}

int main(void)
{
    for (unsigned n = 300; n < 305; n++)
        look_up(n, 0xD6E8FEB86659FD93);
}
