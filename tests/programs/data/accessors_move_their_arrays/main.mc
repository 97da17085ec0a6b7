// A sweep through another file's accessor brings home that array alone, a probe one piece of it,
// and a call that is never made nothing.
// PROFILE: to_device_bytes=0 to_host_bytes=16640
#include <stdio.h>
#include <stdlib.h>

struct grid {
    int *cells;
};

int cell(const struct grid *grid, int i);
void fail(void);

enum { N = 4096 };

static int checked(const struct grid *grid, int i)
{
    if (i < 0)
        fail();
    return cell(grid, i);
}

int main(void)
{
    int *swept = malloc(N * sizeof(int)), *probed = malloc(N * sizeof(int));
    int *untouched = malloc(N * sizeof(int));
#pragma mc parallel for
    for (int i = 0; i < N; i++)
        swept[i] = probed[i] = untouched[i] = i;
    const struct grid all = {swept}, few = {probed};
    long sum = 0;
    for (int i = 0; i < N; i++)
        sum += checked(&all, i);
    for (int i = 0; i < 3; i++)
        if (sum > 0)
            sum += cell(&few, i);
    printf("%ld\n", sum);
}
