// Every iteration of the parallel loop writes the same elements.
#include <stdio.h>

static int columns[50];

int main(void)
{
#pragma mc parallel for
    for (int i = 0; i < 400; i++)
        for (int j = 0; j < 50; j++)
            columns[j] = i * j; // ERROR: the same element of 'columns'
    printf("last %d\n", columns[49]);
    return 0;
}
