#include <stdlib.h>

int *vector(int first, int last)
{
    return (int *)calloc(last - first + 1, sizeof(int)) - first;
}
