// Headers that are counted although they are not `i = a; i < b; i += c` run the serial iterations.
// OCLGRIND
#include <stddef.h>
#include <stdio.h>

enum { N = 300 };
static int mark[N], calls;

static void report(const char *name, long index)
{
    long sum = 0;
    for (int i = 0; i < N; i++) {
        sum += (long)mark[i] * (i + 1);
        mark[i] = 0;
    }
    printf("%s %ld %ld\n", name, sum, index);
}

static int start(void)
{
    return 3 + calls++;
}

static void run(size_t n, int step)
{
    size_t u;
    int i = 5;
#pragma mc parallel for
    for (u = n; u-- > 0;)
        mark[u] += 1;
    report("step_in_test", (long)u);
#pragma mc parallel for
    for (u = n - 1; u < n; u--)
        mark[u] += 2;
    report("until_it_wraps", (long)u);
#pragma mc parallel for
    for (u = n - 1; u != (size_t)-1; u--)
        mark[u] += 3;
    report("until_minus_one", (long)u);
#pragma mc parallel for
    for (u = 0; u + 4 <= n; u += 4)
        mark[u + 3] += 4;
    report("with_bias", (long)u);
#pragma mc parallel for
    for (; i < n / 2.5; i++)
        mark[i] += 5;
    report("real_limit_and_no_start", i);
#pragma mc parallel for
    for (int k = 1, end = (int)n / 2; k <= end; k++)
        mark[k] += end;
    report("two_declared", 0);
#pragma mc parallel for
    for (i = 20 * step; i != 0; i -= step)
        mark[i + 100] += 6;
    report("unequal_by_variable_step", i);
#pragma mc parallel for
    for (i = start(); i < (int)n; i = 2 + i)
        mark[i] += 7;
    report("start_is_called_once", i);
    unsigned char small;
#pragma mc parallel for
    for (small = 250; small != 10; small++)
        mark[small] += 8;
    report("narrow_index_wraps", small);
    unsigned wide;
#pragma mc parallel for
    for (wide = 4294967290u; wide != 5; wide++)
        mark[wide + 6] += 10;
    report("unsigned_index_wraps", wide);
    int *p;
#pragma mc parallel for
    for (p = mark + n / 2; p > mark + 2; p -= 3)
        *p += 9;
    report("pointer_down", p - mark);
}

int main(void)
{
    run(N, 7);
    run(25, -3);
    run(0, 1);
    return 0;
}
