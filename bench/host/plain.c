#include <stdio.h>
#include <stdlib.h>

#include "grid.h"

double shifted(double x)
{
    return x + 1;
}

void fail(const char *why)
{
    fputs(why, stderr);
    exit(1);
}
