// A loop's bounds and clauses read what the loop before it wrote.
#include <stdio.h>

static int limits[4], data[40][50];

static int width(void)
{
    return limits[1];
}

int main(void)
{
    for (int round = 1; round <= 3; round++) {
#pragma mc parallel for
        for (int i = 0; i < 4; i++)
            limits[i] += 4 + i;
        if (round != 2)
#pragma mc parallel for collapse(2) if (limits[2] > 0) block(limits[3])
            for (int y = limits[2] / 9; y < limits[0]; y++)
                for (int x = 0; x < width(); x++)
                    data[y][x] += y + x;
        else
            limits[0]++;
    }
    long sum = 0;
    for (int y = 0; y < 40; y++)
        for (int x = 0; x < 50; x++)
            sum += data[y][x] * (y * 50 + x);
    printf("%ld\n", sum);
}
