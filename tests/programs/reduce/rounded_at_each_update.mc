// An integer that sums fractions of either sign depends on their order, so it keeps the serial one.
// HOST: each update rounds the running sum
#include <stdio.h>

int main(void)
{
    long total = 0;
#pragma mc parallel for reduction(+ : total)
    for (int i = 0; i < 1000; i++)
        total += (i % 7 - 2) * 0.7f; // WARNING: rounds at each update
    int checksum = 0;
#pragma mc parallel for reduction(+ : checksum)
    for (int i = 0; i < 1000; i++)
        checksum = (unsigned char)(checksum + i); // WARNING: convert it to 'unsigned char'
    printf("%ld %d\n", total, checksum);
}
