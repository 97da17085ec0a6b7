#include <stdlib.h>

int *vector(int first, int last)
{
    int *elements = calloc(last - first + 1, sizeof *elements);
    return elements - first;
}
