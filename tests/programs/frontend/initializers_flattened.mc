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
struct shared_unit {
    char pair[2];
    int bits : 8;
};
union either {
    int whole;
    struct inner parts;
};

// A later designator cancels some of what came before it, and no more than that.
static int overridden(int i)
{
    struct shared_unit unit = {.bits = i + 1, .pair = {1, 2}};
    int rows[3][2] = {[0] = {1, 2}, [0 ... 2] = {5}};
    union either switched = {.whole = 7, .parts.y = i}, kept = {.parts.y = 3, .parts.x = i};
    struct inner copied = {i, 9};
    struct inner pairs[2] = {[1] = copied, [1].x = 4};
    return unit.bits + 10 * rows[0][1] + 100 * switched.parts.x + 1000 * kept.parts.y +
           10000 * pairs[1].y + 100000 * ({ i;; });
}

int main(void)
{
    int out[3][19];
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
        out[i][18] = overridden(i);
    }
    for (int i = 0; i < 3; i++)
        for (int k = 0; k < 19; k++)
            printf("%d%c", out[i][k], k < 18 ? ' ' : '\n');
}
