// A break leaves the parallel loop itself.
#include <stdio.h>

static int squares[1000];

int main(void)
{
#pragma mc parallel for
    for (int i = 0; i < 1000; i++) {
        if (i * i > 5000)
            break; // ERROR: 'break' cannot leave a parallel loop
        squares[i] = i * i;
    }
    printf("last %d\n", squares[999]);
    return 0;
}
