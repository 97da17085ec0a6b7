// Dropping brackets and conversions, and writing `x += v`, changes no value.
// OCLGRIND
#include <limits.h>
#include <stdio.h>

enum { N = 70, KINDS = 24 };
static long out[N][KINDS];

int main(void)
{
#pragma mc parallel for
    for (int i = 0; i < N; i++) {
        long *o = out[i];
        int a = i - 35, b = i % 7 + 1;
        unsigned u = 4000000000u + i;
        unsigned char byte = 200 + i;
        signed char tiny = a * 3;
        short half = a * 900;
        o[0] = a - (b - i) - -a + -(-b);
        o[1] = a / (b * 2) * (a % b) + a * (i / b);
        o[2] = (a & b) == (i | 3) ^ (a < b) + (!a == b);
        o[3] = (1L << (b + 30)) + (u >> b) + (a >> 1) + (byte << 8);
        o[4] = (long)a * INT_MAX + (long)u + (long)(u + u);
        o[5] = (a < u) + 2 * ((long)a < u) + 4 * (tiny < byte) + 8 * (a < 5UL);
        o[6] = a > 0 ? b > 3 ? 1 : 2 : (b > 3 ? a : b) ? 3 : 4;
        o[7] = (a > 0 || b > 2) && (i % 2 || (b < 5 && a));
        o[8] = -byte + ~byte + -u + ~(long)u;
        o[9] = (INT_MIN + i) / 2 + (LONG_MIN + i) / 4 + (ULONG_MAX - i) / 8;
        byte += 100;
        byte >>= 1;
        byte /= -3;
        o[10] = byte;
        tiny *= 2L;
        tiny /= 3u;
        o[11] = tiny;
        half -= 40000;
        half %= 77UL;
        o[12] = half;
        a *= 1.5;
        a /= 2L;
        o[13] = a;
        a /= 2u;
        o[14] = a;
        u += -2;
        u -= -1L;
        u /= -3L;
        o[15] = u;
        float x = i;
        x += 16777216.5;
        o[16] = x;
        _Bool flag = i & 2;
        flag += 2;
        flag ^= i & 1;
        o[17] = flag + (_Bool)(i * 0.25) + !(i * 256L << 32);
        o[18] = (unsigned long)tiny >> 60;
        o[19] = (unsigned)tiny + 0L;
        o[20] = 5u - i + 0L;
        o[21] = 3000000000 - i;
        o[22] = (double)(float)(i + 16777217) - 16777216;
        o[23] = (b & 1 ? byte : tiny) + (b & 2 ? u : -1);
    }
    for (int i = 0; i < N; i++)
        for (int kind = 0; kind < KINDS; kind++)
            printf("%d.%d: %ld\n", i, kind, out[i][kind]);
}
