// The clause promises a sum, but the update is not one, so partial results cannot be combined.
#include <stdio.h>

int main(void)
{
    long balance = 1000000;
#pragma mc parallel for reduction(+: balance)
    for (int i = 0; i < 1000; i++)
        balance = balance / 2 + i; // ERROR: not a plain '+' update
    printf("balance %ld\n", balance);
    return 0;
}
