// Staging survives iterations that skip or leave the shared loop, and never loads an array that is not read.
// OCLGRIND: --stage=always --shared-mem=2048
#include <stdio.h>

enum { N = 637 };
static int position[N], mass[N], pull[N];

static void interact(const int *weights, int weighted)
{
#pragma mc parallel for
    for (int i = 0; i < N; i++) {
        if (position[i] % 5 == 0)
            continue;
        int sum = 0;
        for (int j = 0; j < N; j++) {
            if (j == i)
                continue;
            int gap = position[j] - position[i];
            if (gap == 0 && j > i + 300)
                break;
            sum += weighted ? gap * weights[j] : gap;
        }
        pull[i] += sum;
    }
    long total = 0;
    for (int i = 0; i < N; i++)
        total += (long)pull[i] * (i + 1);
    printf("total %ld\n", total);
}

int main(void)
{
    for (int i = 0; i < N; i++) {
        position[i] = i * 53 % 211;
        mass[i] = i % 9;
        pull[i] = -i;
    }
    interact(NULL, 0);
    interact(mass, 1);
    return 0;
}
