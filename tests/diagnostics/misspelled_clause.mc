// A clause that does not exist is never ignored.
#include <stdio.h>

static int table[40][40];

int main(void)
{
#pragma mc parallel for colapse(2) // ERROR: did you mean 'collapse'?
    for (int i = 0; i < 40; i++)
        for (int j = 0; j < 40; j++)
            table[i][j] = i * j;
    printf("last %d\n", table[39][39]);
    return 0;
}
