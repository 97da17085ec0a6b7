// Each index of a nest ends where the last run of its own loop left it, or keeps its old value.
#include <stdio.h>

static int cube[12][12][12], ends[12];

static void run(int n, int m)
{
    int i = -1, j = -2, k = -3, last = -4;
#pragma mc parallel for collapse(3)
    for (i = 0; i < n; i++)
        for (j = i + 2; j < m; j += 2)
            for (k = j; k > i; k--) {
                last = 100 * i + 10 * j + k;
                cube[i][j][k] += last;
            }
    printf("triangular %d %d %d %d\n", i, j, k, last);
    j = -5;
#pragma mc parallel for
    for (i = n - 1; i >= 0; i--) {
#pragma mc parallel for
        for (j = 0; j < ends[i]; j++)
            cube[i][j][0] += 1;
    }
    printf("bounded_by_memory %d %d\n", i, j);
}

int main(void)
{
#pragma mc parallel for
    for (int i = 0; i < 12; i++)
        ends[i] = (i * 7 + 5) % 12;
    run(12, 12);
    run(3, 11);
    run(5, 0);
    run(0, 5);
    long sum = 0;
    for (int at = 0; at < 12 * 12 * 12; at++)
        sum += (long)cube[at / 144][at / 12 % 12][at % 12] * (at + 1);
    printf("sum %ld\n", sum);
    return 0;
}
