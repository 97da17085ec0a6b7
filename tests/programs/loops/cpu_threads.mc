// The CPU version keeps serial values on many threads, for types and sizes that no device takes.
// DEVICES: cpu
// FLAGS: --target=cpu
// ENV: OMP_NUM_THREADS=7
#include <complex.h>
#include <stdio.h>
#include <stdlib.h>

#define num_threads 3
#define ordered 1
#define end 0

enum { N = 5000, LARGE = 3000000 };
static int large[LARGE], out[3][N];

static void work_in_variable_array(int m)
{
    int work[m];
#pragma mc parallel for private(work)
    for (int i = 0; i < N; i++) {
        for (int k = 0; k < m; k++)
            work[k] = i + k;
        out[0][i] = work[i % m] + (int)sizeof work;
    }
    printf("%d %d\n", out[0][N - 2], work[m - 1]);
}

int main(void)
{
    struct {
        unsigned low : 13, high : 13;
    } bits = {0};
    long double wide = 0;
    double complex z = 0;
    __int128 most = -5;
    register int where = -1;
    int table[4][2] = {{1}};
#pragma mc parallel for collapse(2) reduction(max : most) reduction(+ : table[1 : 2])
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < N; j++) {
#pragma mc atomic
            bits.high += j % 2;
#pragma mc atomic
            wide += 0.5L;
#pragma mc atomic
            z -= I;
            if (-(__int128)j - 2 > most)
                most = -(__int128)j - 2;
            table[1 + j % 2][i % 2] += (int)sizeof table;
            if (j % 1234 == i)
                where = i * N + j;
            out[i][j] = i + j;
        }
    printf("%u %u %.1Lf %.1f %d\n", bits.low, bits.high, wide, cimag(z), (int)most);
    printf("%d %d %d %d %d\n", where, table[0][0], table[1][0], table[2][1], out[2][N - 1]);

#pragma mc parallel for
    for (int i = 0; i < 9; i++) {
        for (int k = 0; k < LARGE; k++)
            large[k] = k ^ i;
        out[1][i] = large[LARGE - 1 - i];
    }
    printf("%d %d\n", out[1][4], large[12345]);
    work_in_variable_array(37);

    srand(5);
#pragma mc parallel for
    for (int i = 0; i < 50; i++)
        printf("%d\n", rand() % 100);
    return 0;
}
