// Starting a device and launching change neither errno nor the sequence of rand.
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>

static int data[1000];

int main(void)
{
    srand(5);
    for (int round = 1; round <= 3; round++) {
        int add = rand() % 1000;
        errno = round;
#pragma mc parallel for
        for (int i = 0; i < 300 * round; i++)
            data[i] += add;
        int first = data[0], error = errno;
        printf("%d %d\n", first, error);
    }
}
