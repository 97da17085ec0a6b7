// Iterations that outnumber the elements a remainder can choose must meet, so they run serially.
// HOST: the launches with too few places
#include <stdio.h>

enum { N = 100000 };
static int bins[N];

static void deal(int n, int places)
{
#pragma mc parallel for
    for (int i = 0; i < n; i++)
        bins[(i + 3) % places] += i % 5;
}

int main(void)
{
    deal(N, N);
    deal(N, 7);
#pragma mc parallel for
    for (int i = 0; i < 20; i++)
        bins[i * 2654435761u >> 20 & 15]++;
    for (int i = 0; i < 20; i++)
        printf("%d\n", bins[i]);
}
