#include <stdlib.h>

void fail(void)
{
    exit(1);
}
