// A translated file that keeps arrays with mc.h needs no other call, whatever then touches them.
#include "../../../rt/mc.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static int global[500];

static int descending(const void *a, const void *b)
{
    return *(const int *)b - *(const int *)a;
}

static void add(int n, int *x)
{
#pragma mc parallel for
    for (int i = 0; i < n; i++)
        x[i] += i % 7;
}

static void say_goodbye(void)
{
    printf("%d\n", global[13]);
}

static int use_a_local(void)
{
    int local[300] = {0};
    mc_keep(local, sizeof local);
    add(300, local);
    return local[10];
}

int main(void)
{
    int n = 1000, *x = calloc(n, sizeof *x), first = 0;
    atexit(say_goodbye);
    mc_keep(x, n * sizeof *x);
    mc_keep(global, sizeof global);
    for (int k = 0; k < 3; k++) {
        add(n, x);
        qsort(x + first++, n - 3, sizeof *x, descending);
        printf("%d\n", x[k + 1]);
        x[5] = k;
    }
    x = realloc(x, 2 * n * sizeof *x);
    memset(x + n, 0, n * sizeof *x);
    add(2 * n, x);
    printf("%d %d %d\n", x[500], use_a_local(), use_a_local());
    add(500, global);
    mc_release(x);
    free(x);
}
