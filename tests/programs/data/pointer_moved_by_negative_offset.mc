// The pointer is moved back by adding an offset that is negative only at run time.
// ARGS: 0 -5000
// ARGS: 1 -5000
// ARGS: 2 -5000
#include <stdio.h>
#include <stdlib.h>

enum { N = 1000 };

static int *moved(int *pointer, long offset)
{
    int *result = &pointer[offset];
    return result;
}

int main(int argc, char **argv)
{
    if (argc != 3)
        return 1;
    const long way = atol(argv[1]), offset = atol(argv[2]);
    int *storage = calloc(N, sizeof *storage), *v = storage;
    if (way == 0)
        v = storage + offset;
    for (int i = 0; i < (way == 1); i++)
        v += offset;
    for (int i = 0; i < (way == 2); i++)
        v = moved(storage, offset);
#pragma mc parallel for
    for (int i = 0; i < N; i++)
        storage[i] = i;
    long sum = 0;
    for (int i = 0; i < N; i++)
        sum += v[i * 7 % N - offset];
    printf("%ld\n", sum);
    free(storage);
}
