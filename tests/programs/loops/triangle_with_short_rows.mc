// The outer loop keeps every row shorter than a loop of unknown length is presumed to be.
#include <stdio.h>

static int pairs[3 * 40 * 2], moved[3][8];

int main(void)
{
#pragma mc parallel for collapse(3)
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < i; j++)
            for (int k = 0; k < 40; k++)
                pairs[(i * 40 + k) * 2 + j] += i + j + k;

    for (int at = 0; at < 3 * 8; at++)
        moved[at / 8][at % 8] = at;
#pragma mc parallel for collapse(2)
    for (size_t i = 0; i < 3; i++)
        for (size_t j = 0; j < i; j++)
            moved[i][j + 2] = moved[i][j];

    long digest = 0;
    for (int at = 0; at < 3 * 40 * 2; at++)
        digest += (at + 1) * pairs[at];
    printf("%ld %d %d %d\n", digest, moved[1][2], moved[2][3], moved[2][4]);
    return 0;
}
