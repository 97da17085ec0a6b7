/* Arrays of small integers, so that arithmetic is exact, and a sum that shows a misplaced one. */
#include <stdio.h>
#include <stdlib.h>

static int *numbers(long count, int seed)
{
    int *values = malloc(count * sizeof *values);
    for (long i = 0; i < count; i++)
        values[i] = (int)((i * 7 + seed) * (i + seed) % 23);
    return values;
}

static void show(const char *name, const int *values, long count)
{
    unsigned long sum = 0;
    for (long i = 0; i < count; i++)
        sum = sum * 31 + values[i];
    printf("%s %lu\n", name, sum);
}
