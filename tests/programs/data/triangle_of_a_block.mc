// A host loop over the triangle of one small block moves that block, not the matrix.
// PROFILE: to_device_bytes<=400000 to_host_bytes<=400000
#include <stdio.h>

enum { N = 256, SIDE = 8 };
static float a[N * N];

static void factor(float *block, int n)
{
    for (int i = 0; i < SIDE; i++)
        for (int j = SIDE - 1; j > i; j--)
            for (int k = i; k <= j; k++)
                block[j * n + k] += block[i * n + j] / 4;
}

int main(void)
{
    for (int corner = 0; corner < 10 * SIDE; corner += SIDE) {
#pragma mc parallel for
        for (int i = 0; i < N * N; i++)
            a[i] = a[i] / 2 + (float)(i % 5);
        factor(a + corner * (N + 1), N);
    }
    double sum = 0;
    for (int i = 0; i < N * N; i++)
        sum += a[i] * (i % 3);
    printf("%.2f\n", sum);
}
