// A whole number to a whole power is exact, so cutting it to an integer loses nothing.
#include <math.h>
#include <stdio.h>

int main(void)
{
    long whole[120];
    double inverse[120];
#pragma mc parallel for
    for (int i = 0; i < 120; i++) {
        whole[i] = (long)pow(i % 12 - 1, i / 12) + (long)pow(10, i % 15);
        inverse[i] = pow(i + 1, -(i % 3));
    }
    for (int i = 0; i < 120; i++)
        printf("%ld %f\n", whole[i], inverse[i]);
}
