// A write that an empty inner loop, a flag or an earlier read stands before keeps the old contents.
#include <stdio.h>
#include <stdlib.h>

enum { N = 40 };

static void work(int *a, int *b, int *c, int repeats, int flag)
{
#pragma mc parallel for
    for (int i = 0; i < N; i++) {
        for (int k = 0; k < repeats; k++)
            a[i] = k;
        if (flag)
            b[i] = i;
        int sum = a[i] + b[i];
        for (int j = 0; j < 2; j++)
            for (int k = 0; k < 2; k++) {
                c[4 * i + 2 * j + k] = sum;
                sum += c[4 * i + 2 * k + j];
            }
    }
}

int main(void)
{
    int *all = malloc(6 * N * sizeof *all);
    for (int round = 0; round < 4; round++) {
        for (int i = 0; i < 6 * N; i++)
            all[i] = i + round;
        work(all, all + N, all + 2 * N, round / 2 * 3, round % 2);
        long sum = 0;
        for (int i = 0; i < 6 * N; i++)
            sum += (long)all[i] * (i + 1);
        printf("%ld\n", sum);
    }
}
