// Under device(gpu), a gather from memory of unknown extent is an error that gives the clause.
// FAILS: the extent of 'text' is unknown: give it with map(to: text[0:length])
#define _POSIX_C_SOURCE 200809L
#include <stdio.h>
#include <string.h>

int main(void)
{
    char *text = strdup("permutation"), mixed[12] = "";
    int order[11] = {3, 1, 4, 10, 5, 9, 2, 6, 0, 8, 7};
#pragma mc parallel for device(gpu)
    for (int i = 0; i < 11; i++)
        mixed[i] = text[order[i]];
    puts(mixed);
}
