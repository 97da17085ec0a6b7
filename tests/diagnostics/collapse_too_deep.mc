// The clause asks for three loops and the nest has two.
#include <stdio.h>

static int table[40][40];

int main(void)
{
#pragma mc parallel for collapse(3) // ERROR: needs 3 perfectly nested loops
    for (int i = 0; i < 40; i++)
        for (int j = 0; j < 40; j++)
            table[i][j] = i * j;
    printf("last %d\n", table[39][39]);
    return 0;
}
