// Inner loops of every shape run their serial iterations, and leave their index its serial value.
#include <stdint.h>
#include <stdio.h>

enum { N = 97, KINDS = 17 };
static long out[KINDS][N];
static int pool[N][8], shrinking[N];

static int smaller(int a, int b)
{
    if (a < b)
        return a;
    return b;
}

int main(void)
{
    int k, m;
    size_t wide = 5;
    long signed_wide = 6;
    for (int i = 0; i < N; i++) {
        shrinking[i] = i % 9;
        for (int j = 0; j < 8; j++)
            pool[i][j] = (i * 7 + j * 3) % 11;
    }
#pragma mc parallel for
    for (int i = 0; i < N; i++) {
        for (k = 0; k < 8; k++)
            if (pool[i][k] == 4)
                break;
        out[0][i] = k;
        for (k = i; k > 20; k -= 7)
            out[1][i] += k;
        out[1][i] += 1000 * k;
        for (k = k + 1; k <= 30; k += 4)
            continue;
        out[2][i] = k;
        for (k = 0; k < shrinking[i]; k++)
            shrinking[i]--;
        out[3][i] = k;
        int *end = &shrinking[i];
        for (k = 0; k < *end + 3; k++)
            shrinking[i]--;
        out[3][i] += 100 * k;
        for (k = 0; k < 20; k++)
            if (k % 3 == i % 3)
                k += 2, out[4][i] += k;
        for (k = 0, m = 9; k < m; k++, m--) {
            if (k == i % 4)
                continue;
            out[5][i] += k * m;
        }
        int *p;
        for (p = pool[i] + 7; p > pool[i]; p -= 2)
            out[6][i] += *p;
        for (p = pool[i]; p != pool[i] + 8 && *p; p++)
            ;
        out[7][i] = p - pool[i];
        for (size_t u = i % 5; u < wide; u--)
            out[8][i] += u + 1;
        for (int s = i % 4 - 2; s < wide; s++)
            out[9][i] += s + 3;
        for (int s = -2; s < signed_wide - i; s++)
            out[10][i] += s;
        for (uint8_t b = 250; b < 255; b += 100)
            if (++out[11][i] == 20 + i % 7)
                break;
        for (int s = 0; s < smaller(i, 6); s++)
            out[12][i] += s;
        for (unsigned u = 4294967290u; u != i % 5; u++)
            out[13][i]++;
        for (int s = i % 4, last = 9; s < last; s += 2)
            out[16][i] += s;
        for (k = 0; k + 4 <= i; k += 4)
            out[16][i] += k;
        for (; k < i; k++)
            out[16][i] += 3 * k;
        k = 0;
        do {
            if (++k % 2)
                continue;
            out[14][i] += k;
        } while (k < i % 7);
        for (k = 0; k < 5; k++)
            for (m = 0; m < 5; m++)
                if (k * m == i % 20)
                    goto found;
    found:
        out[15][i] = 10 * k + m;
    }
    for (int kind = 0; kind < KINDS; kind++) {
        long sum = 0;
        for (int i = 0; i < N; i++)
            sum += out[kind][i] * (i + 1);
        printf("kind%d %ld\n", kind, sum);
    }
    printf("k %d\nm %d\n", k, m);
}
