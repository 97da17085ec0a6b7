// A scalar declared at the top is private where tests or a search set it in every iteration.
#include <stdio.h>

enum { N = 60 };
static int cost[N][N], out[N];

int main(void)
{
    int i, k, best, least, weight;
    for (i = 0; i < N * N; i++)
        cost[i / N][i % N] = i * 37 % 101;
#pragma mc parallel for
    for (i = 0; i < N; i++) {
        least = 1000;
        for (k = 0; k < N; k++)
            if (cost[i][k] < least) {
                least = cost[i][k];
                best = k;
            }
        if (i % 3 == 0)
            weight = 1;
        else if (i % 3 == 1)
            weight = 4;
        else if (i % 3 == 2)
            weight = 2;
        out[i] = weight * best;
    }
    for (i = 0; i < N; i++)
        printf("%d\n", out[i]);
    printf("%d %d\n", best, weight);
}
