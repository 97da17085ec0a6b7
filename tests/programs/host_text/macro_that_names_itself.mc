// A macro that mentions its own name is expanded once, although a guard lands inside it.
#include <stdio.h>

static int data[100];

static int scale(int value)
{
    return value + 1;
}
#define scale(value) (2 * scale(value))

int main(void)
{
#pragma mc parallel for
    for (int i = 0; i < 100; i++)
        data[i] = i;
    printf("%d %d\n", scale(data[7]), __LINE__);
}
