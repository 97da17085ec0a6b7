// Designators, left-out braces and overriding, in initialisers that a kernel runs.
#include <stdio.h>

struct inner {
    int x, y;
};
struct outer {
    char name[4];
    struct inner pair[2];
    unsigned : 4, flag : 3;
    union {
        int whole;
        char low;
    };
};

int main(void)
{
    int out[3][18];
#pragma mc parallel for
    for (int i = 0; i < 3; i++) {
        struct inner copied = {i, 9};
        struct outer cases[] = {
            "ab", 1, 2, copied, 5, 6,
            {.pair[0].y = 7, 8, .pair[1] = {.y = i}, .whole = -1, .low = 3},
            [2].name = {"wxyz"}, [2].pair[0 ... 1].x = 4, 5,
        };
        int ranges[] = {[1 ... 3] = i + 1, [2] = 50, 60, [7] = {70}};
        out[i][0] = sizeof cases / sizeof *cases;
        out[i][1] = sizeof ranges / sizeof *ranges;
        for (int k = 0; k < 8; k++)
            out[i][2 + k] = ranges[k];
        out[i][10] = cases[i].name[1];
        out[i][11] = cases[i].name[3];
        out[i][12] = cases[i].pair[0].x;
        out[i][13] = cases[i].pair[0].y;
        out[i][14] = cases[i].pair[1].x;
        out[i][15] = cases[i].pair[1].y;
        out[i][16] = cases[i].flag;
        out[i][17] = cases[i].low;
    }
    for (int i = 0; i < 3; i++)
        for (int k = 0; k < 18; k++)
            printf("%d%c", out[i][k], k < 17 ? ' ' : '\n');
}
