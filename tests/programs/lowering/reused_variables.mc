// Variables that are declared early and reused keep each value for as long as it is read.
#include <stdio.h>

enum { N = 120 };
static double a[N][N], b[N];

int main(void)
{
    int i, j, k, hits;
    double t, sum, carried;
    for (i = 0; i < N; i++)
        for (j = 0; j < N; j++)
            a[i][j] = (i * 13 + j * 7) % 10;
#pragma mc parallel for
    for (i = 0; i < N; i++) {
        t = a[i][0];
        sum = t;
        carried = 1;
        hits = 0;
        for (j = 0; j < N; j++) {
            t = a[i][j];
            sum += t * carried;
            if (t > 7) {
                carried = t;
                continue;
            }
            carried = 2;
            if (t == 3)
                k = j;
            else
                k = -1;
            hits += k;
            if (hits > 200) {
                t = -5;
                break;
            }
            t = 0;
        }
        switch (i % 3) {
        case 0:
            k = 1;
            t += k;
            // fall through
        case 1:
            k = 5;
            break;
        default:
            k = 9;
        }
        b[i] = sum + t + hits + j + k;
    }
    sum = 0;
    for (i = 0; i < N; i++)
        sum += b[i] * (i + 1);
    printf("sum %.0f\n", sum);
}
