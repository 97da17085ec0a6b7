// Each iteration reads the element that the one before it writes.
#include <stdio.h>

int main(void)
{
    int running[1000] = {1};
#pragma mc parallel for
    for (int i = 1; i < 1000; i++)
        running[i] = running[i - 1] + i; // ERROR: an element of 'running' that another iteration
    printf("last %d\n", running[999]);
    return 0;
}
