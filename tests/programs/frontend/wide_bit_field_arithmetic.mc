// gcc calculates with a 40-bit field in 40 bits, so a kernel must too.
#include <stdio.h>

struct packed_key {
    unsigned long hash : 40;
    long offset : 36;
};

int main(void)
{
    struct packed_key keys[3] = {{0, -1}, {0xFFFFFFFFFF, 5}, {0x123456789A, -77}};
    unsigned long out[3][10];
#pragma mc parallel for
    for (int i = 0; i < 3; i++) {
        struct packed_key key = keys[i];
        out[i][0] = key.hash << 12;
        out[i][1] = key.hash - 1;
        out[i][2] = ~key.hash;
        out[i][3] = (key.hash * key.hash + 3u) >> 1;
        out[i][4] = key.hash == -1;
        out[i][5] = key.hash - 5L < 0;
        out[i][6] = key.hash + key.offset;
        out[i][7] = key.hash + 1UL;
        out[i][8] = i ? key.offset : key.hash;
        out[i][9] = key.offset * 2 + 1u;
    }
    for (int i = 0; i < 3; i++)
        for (int k = 0; k < 10; k++)
            printf("%lu%c", out[i][k], k < 9 ? ' ' : '\n');
}
