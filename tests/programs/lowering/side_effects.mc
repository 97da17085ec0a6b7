// Side effects inside expressions happen once, in order, and only where C lets them.
#include <stdio.h>

enum { N = 61, KINDS = 13 };
static long out[KINDS][N];

static unsigned next(unsigned *seed)
{
    *seed = *seed * 1103515245u + 12345u;
    return *seed >> 16;
}

static unsigned peek(const unsigned *seed) { return *seed % 1000; }
static long mix(long a, long b, long c) { return a * 3 + b * 5 + c * 7; }
static int square(int x) { return x * x; }

#define LARGER(a, b) ({ __typeof__(a) a_ = (a), b_ = (b); a_ > b_ ? a_ : b_; })
#define BUMP_IF_ODD(x) do { if ((x) % 2 == 0) break; (x)++; } while (0)

int main(void)
{
#pragma mc parallel for
    for (int i = 0; i < N; i++) {
        unsigned seed = i;
        int k = 0, a[4] = {1, 2, 3, 4};
        out[0][i] = next(&seed) % 100 * 100 + next(&seed) % 100;
        out[1][i] = mix(next(&seed), peek(&seed), next(&seed));
        out[2][i] = (i % 2 && k++ == 0) + 2 * (i % 3 || next(&seed) % 2);
        out[3][i] = i % 4 ? k++ : (k += 5, k * 2);
        a[k++ % 4] += 10;
        a[--k % 4]++;
        out[4][i] = a[0] + 2 * a[1] + 3 * a[2] + 4 * a[3] + k;
        out[5][i] = square(k++);
        out[6][i] = LARGER(k++, i % 5);
        out[7][i] = out[8][i] = k = (char)(i * 9);
        out[9][i] = (i % 3) ?: (int)next(&seed);
        BUMP_IF_ODD(k);
        while ((k /= 2) > 2 || next(&seed) % 3)
            out[10][i]++;
        _Bool flag = i % 2;
        flag--;
        flag += 2 * (i % 3 == 0);
        unsigned char byte = 255;
        out[11][i] = flag + 10 * byte++;
        out[11][i] += ++byte + seed % 7;

        /* Each of these stores changes its own subscript. */
        struct { unsigned next : 12; } bits[2] = {{0}, {0}};
        double _Complex z[2] = {0, 0};
        struct { int next, *at; } nodes[2] = {{0, a}, {0, a}}, node = {1, a + 1};
        bits[bits[0].next].next = 0x101;
        z[(int)__real__ z[0]] = 1 + 2.0i;
        nodes[nodes[0].next] = node;
        out[12][i] = bits[0].next + (long)__imag__ z[0] + *nodes[0].at;
    }
    for (int kind = 0; kind < KINDS; kind++) {
        long sum = 0;
        for (int i = 0; i < N; i++)
            sum += out[kind][i] * (i + 1);
        printf("kind%d %ld\n", kind, sum);
    }
}
