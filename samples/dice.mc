// Throws three dice a million times. It shows two ways for iterations to build a shared result.
#include <stdint.h>
#include <stdio.h>

enum { THROWS = 1000000, HIGHEST = 18 };

// rand() keeps a state, which would make each throw wait for the one before. A hash of the
// throw's number does not.
static int die(uint64_t number)
{
    number = (number ^ number >> 31) * 0x9e3779b97f4a7c15u;
    number = (number ^ number >> 29) * 0xbf58476d1ce4e5b9u;
    return (int)((number >> 32) % 6) + 1;
}

int main(void)
{
    long total = 0;
    int counts[HIGHEST + 1] = {0}, triples = 0;

    // A reduction works on a scalar or on a section of an array.
#pragma mc parallel for reduction(+ : total, counts[0 : HIGHEST + 1])
    for (int i = 0; i < THROWS; i++) {
        int a = die(3 * i), b = die(3 * i + 1), c = die(3 * i + 2);
        total += a + b + c;
        counts[a + b + c]++;
        if (a == b && b == c) {
            // An atomic update suits an event that is rare.
#pragma mc atomic
            triples++;
        }
    }

    for (int sum = 3; sum <= HIGHEST; sum++)
        printf("%2d %6d %.*s\n", sum, counts[sum], counts[sum] / 4000,
               "########################################");
    printf("the mean is %.4f and %d throws are triples\n", (double)total / THROWS, triples);
}
