// The pointer is moved back by adding a variable that was given a negative value.
#include <stdio.h>
#include <stdlib.h>

enum { N = 1000, FIRST = 5000 };

int main(void)
{
    const long offset = -FIRST;
    int *storage = calloc(N, sizeof *storage), *v = storage + offset;
#pragma mc parallel for
    for (int i = 0; i < N; i++)
        storage[i] = i;
    long sum = 0;
    for (int i = 0; i < N; i++)
        sum += v[FIRST + i * 7 % N];
    printf("%ld\n", sum);
    free(storage);
}
