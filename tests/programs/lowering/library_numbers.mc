// Math that takes pointers or classifies, ctype.h and gcc's bit builtins match the host's.
#define _GNU_SOURCE
#include <ctype.h>
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 12, REALS = 8, INTEGERS = 11 };
static double in[N] = {0, -0.0, 1, -2.5, 3.5, 1e-310, 1e300, 0.3, -77.125, INFINITY, -INFINITY, NAN};
static double reals[N][REALS];
static long integers[N][INTEGERS];

int main(void)
{
#pragma mc parallel for
    for (int i = 0; i < N; i++) {
        double x = in[i], *r = reals[i], tame = isfinite(x) && fabs(x) < 100 ? x : 0;
        long *n = integers[i];
        int exponent;
        r[0] = frexp(x, &exponent);
        r[1] = modf(x, &r[2]);
        sincos(tame, &r[3], &r[4]);
        r[5] = fmin(x, 2) + pow(tame, 2) + scalbn(tame, i);
        r[6] = fmax(-HUGE_VAL, x) > FLT_MAX ? INFINITY : (double)M_PIl;
        n[0] = exponent;
        r[7] = remquo(tame, 0.75 - i % 2, &exponent);
        n[9] = exponent % 8;
        n[10] = toupper(5 * i + 70) + 1000 * !!isalpha(9 * i) + 2000 * !!isdigit(5 * i);
        n[1] = ilogb(x);
        n[2] = fpclassify(x) + 10 * isinf(x) + 100 * isnormal(x) + 1000 * !!signbit(x);
        n[3] = isless(x, 1) + 2 * isunordered(1.0f, x) + 4 * islessgreater(x, 1.0);
        n[4] = lround(tame) * 1000 + lrintf(tame);
        unsigned long bits = 0x9e3779b97f4a7c15ul * (i + 1) << i;
        n[5] = __builtin_popcountl(bits) + 100 * __builtin_clz(bits | 1) + 10000 * __builtin_ctzll(bits);
        n[6] = __builtin_ffs(i * 8) + 100 * __builtin_parity(i) + 1000 * __builtin_clrsb(5 - i);
        n[7] = __builtin_bswap64(bits) ^ __builtin_bswap16(i) ^ __builtin_bswap32(bits);
        n[8] = __builtin_expect(labs(5L - i), 0);
    }
    for (int i = 0; i < N; i++) {
        for (int k = 0; k < REALS; k++)
            printf("%.9g ", isnan(reals[i][k]) ? NAN : reals[i][k]);
        for (int k = 0; k < INTEGERS; k++)
            printf("%ld ", integers[i][k]);
        printf("\n");
    }
}
