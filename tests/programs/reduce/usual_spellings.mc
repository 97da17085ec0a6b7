// Every usual way to write an update counts as one, through macros, helpers and pointers too.
// OCLGRIND
#include <complex.h>
#include <math.h>
#include <stdio.h>

#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define SAFE_MIN(a, b)          \
    ({                          \
        __typeof__(a) a_ = (a); \
        __typeof__(b) b_ = (b); \
        a_ < b_ ? a_ : b_;      \
    })

enum { N = 1001 };
static int data[N];
static long tally;

static int larger(int a, int b)
{
    if (b > a)
        a = b;
    return a;
}

static void add_to(long *sum, int amount)
{
    *sum += amount;
}

static void count(int *bins, int key)
{
    bins[key % 5]++;
    tally += key;
}

int main(void)
{
    for (int i = 0; i < N; i++)
        data[i] = (i * 131 + 7) % 997 - 400;
    long a = 1, b = 2, c = 3;
    int high = -999, higher = -999, highest = -999, low = 999, lower = 999, any = 0, all = 1;
    int flag = 0, bins[5] = {1, 2, 3, 4, 5};
    double norm = 0, fused = 0.5;
    double complex z = 1 + 2 * I;
#pragma mc parallel for reduction(+ : a, b, c, fused, z, tally, bins) reduction(min : low, lower) \
    reduction(max : high, higher, highest, norm) reduction(|| : any) reduction(&& : all)          \
    reduction(| : flag)
    for (int i = 0; i < N; i++) {
        int x = data[i];
        a = x + a - i;
        for (int k = 0; k < 3; k++)
            b -= x * k, b++;
        add_to(&c, x);
        fused = fma(x, 0.25, fused);
        z += x + i * I;
        count(bins, i * i);
        high = MAX(MAX(high, x), -x);
        higher = larger(higher, x);
        if (i % 2 && highest <= x) {
            highest = x;
        }
        norm = fmax(fabs(x * 0.5), norm);
        low = SAFE_MIN(x, low);
        if (x < lower)
            if (x % 2 == 0)
                lower = x;
        if (!any && x == 100)
            any = 1;
        all &= x < 596;
        if (x == 7)
            flag = 4;
        if (x - 5 >= low)
            continue;
        low = x - 5;
    }
    printf("%ld %ld %ld %ld %.2f %.1f %.1f\n", a, b, c, tally, fused, creal(z), cimag(z));
    printf("%d %d %d %.1f %d %d\n", high, higher, highest, norm, low, lower);
    printf("%d %d %d %d %d\n", any, all, flag, bins[0], bins[4]);
    return 0;
}
