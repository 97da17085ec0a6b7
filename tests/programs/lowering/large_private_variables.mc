// Private variables that outgrow a thread's own memory lie in scratch memory on the device.
// ARGS: 1500
// ARGS: 5
// FLAGS:
// FLAGS: --direct
#include <stdio.h>
#include <stdlib.h>

enum { N = 70, LARGE = 9000 };
struct table {
    int used, keys[LARGE];
};

static long walk(const long *from, const long *end)
{
    long sum = 0;
    for (; from < end; from++)
        sum = sum % 1000 * 3 + *from;
    return sum;
}

static long walk_unless_large(int length, int seed)
{
    long work[length];
    for (int k = 0; k < length; k++) {
        if (seed > 60 && k > 2)
            return -1;
        work[k] = k + seed;
    }
    return walk(work, work + length);
}

int main(int argc, char **argv)
{
    const int length = atoi(argv[argc - 1]);
    long out[N], total = 0, last[LARGE];
    int rows[100][100];

#pragma mc parallel for reduction(+ : total) private(rows)
    for (int i = 0; i < N; i++) {
        long sparse[LARGE] = {i, 2};
        for (int k = 0; k < 10000; k++)
            rows[k / 100][k % 100] = i + k;
        struct table first = {.used = i}, second;
        first.keys[i] = rows[i][99 - i];
        second = first;
        total += out[i] = walk(sparse, sparse + LARGE) + second.keys[i] + second.used;
    }
#pragma mc parallel for
    for (int i = 0; i < N; i++) {
        for (int k = 0; k < LARGE; k++)
            last[k] = i * k;
        out[i] += last[i * 7];
    }
#pragma mc parallel for
    for (int i = 0; i < N; i++) {
        double sums[length][2];
        for (int k = 0; k < length; k++)
            sums[k][0] = sums[k][1] = k ? sums[k - 1][0] + i : 1;
        out[i] += (long)sums[i % length][1] + (long)sums[length - 1][0];
        int left = length;
        const int before = left;
        left = 1;
        out[i] += walk_unless_large(before, i + left);
    }
#pragma mc parallel for collapse(2)
    for (int i = 0; i < N / 10; i++)
        for (int j = 0; j < 10; j++) {
            long growing[i * length + j + 1], tiny[2] = {i, j};
            for (int k = 0; k <= i * length + j; k++)
                growing[k] = k ^ j;
            const long *chosen = j % 2 ? growing : tiny;
            out[i * 10 + j] += walk(chosen, chosen + (j % 2 ? i * length + j + 1 : 2));
        }
    printf("%ld %ld\n", total, last[LARGE - 1]);
    for (int i = 0; i < N; i++)
        printf("%ld\n", out[i]);
}
