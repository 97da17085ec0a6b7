// Callees return from anywhere, and jumps may pass declarations or land inside other statements.
#include <stdio.h>

enum { N = 150, KINDS = 7 };
static long out[KINDS][N];

static int clamp(int x, int low, int high)
{
    if (x < low)
        return low;
    if (x > high)
        return high;
    return x;
}

static int least_factor(int n)
{
    for (int d = 2; d * d <= n; d++)
        if (n % d == 0)
            return d;
    int itself = n;
    return itself;
}

static void mark(long *slot, int n)
{
    if (n % 5 == 0) {
        if (n % 2)
            return;
        *slot += 100;
    }
    for (int a = 0; a < 4; a++) {
        switch (a + n % 3) {
        case 2:
            continue;
        case 4:
            return;
        }
        *slot += a;
    }
}

static int grade(long score)
{
    switch (score) {
        int bonus;
    case -1000 ... 9:
        return 0;
    case 10 ... 13:
        bonus = 2;
        int doubled = 2 * bonus;
        return doubled;
    default:
        doubled = 7;
        if (score % 2) {
        case 1L << 40:
            return 9;
        }
        return doubled;
    }
}

static int unrolled_sum(int count)
{
    int sum = 0, rounds = (count + 2) / 3, term = 1;
    switch (count % 3) {
    case 0:
        do {
            sum += term++;
        case 2:
            sum += 2 * term++;
        case 1:
            sum += 3 * term++;
        } while (--rounds > 0);
    }
    return sum;
}

static int collatz(int n)
{
    int steps = 0;
again:
    if (n <= 1)
        goto done;
    int half = n / 2;
    n = n % 2 ? 3 * n + 1 : half;
    steps++;
    goto again;
done:
    return steps;
}

int main(void)
{
#pragma mc parallel for
    for (int i = 0; i < N; i++) {
        out[0][i] = clamp(clamp(i, 10, 90) - 50, -20, i % 30);
        out[1][i] = least_factor(i) + least_factor(least_factor(i + 1) + 8);
        mark(&out[2][i], i);
        out[3][i] = grade(i - 20) + grade((long)i << 38);
        out[4][i] = unrolled_sum(i % 10 + 1);
        out[5][i] = collatz(i) - collatz(i / 2);
        int k = 7;
        if (i % 2)
            goto inside;
        for (k = 0; k < 10; k++) {
            out[6][i] += 100;
        inside:
            out[6][i] += k;
        }
    }
    for (int kind = 0; kind < KINDS; kind++) {
        long sum = 0;
        for (int i = 0; i < N; i++)
            sum += out[kind][i] * (i + 1);
        printf("kind%d %ld\n", kind, sum);
    }
}
