// A guard in front of a loop names variables and members, and macros of those names leave it alone.
#include <stdio.h>
#include <stdlib.h>

static struct {
    int nx;
} grid = {4000};
#define nx (grid.nx)

int main(void)
{
    int *data = calloc(nx, sizeof *data);
#pragma mc parallel for
    for (int i = 0; i < nx; i++)
        data[i] = i;
#define data (data + 2000)
    long sum = 0;
    for (int i = 0; i < nx / 2; i++)
        sum += data[i];
    printf("%ld\n", sum);
    free(data - 2000);
}
