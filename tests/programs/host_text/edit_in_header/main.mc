// A loop in a header is compiled like any other, and lines keep their numbers.
#include "advance.h"

#include <stdio.h>

#undef linux

int main(void)
{
    int linux[100] = {5};
    for (int round = 0; round < 2; round++)
        printf("%d\n", advance(linux, 100));
    printf("%d %d\n", linux[0], __LINE__);
}
