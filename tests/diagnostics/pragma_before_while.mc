// The statement after the pragma is not a for loop.
#include <stdio.h>

static int squares[100];

int main(void)
{
    int i = 0;
#pragma mc parallel for // ERROR: must be followed by a 'for' loop
    while (i < 100) {
        squares[i] = i * i;
        i++;
    }
    printf("last %d\n", squares[99]);
    return 0;
}
