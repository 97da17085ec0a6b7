// Of two sums, only one has a reduction clause.
#include <stdio.h>

int main(void)
{
    long count = 0, energy = 0;
#pragma mc parallel for reduction(+: count)
    for (int i = 0; i < 1000; i++) {
        count += i % 2;
        energy += i * i; // ERROR: update 'energy' without a reduction
    }
    printf("count %ld\nenergy %ld\n", count, energy);
    return 0;
}
