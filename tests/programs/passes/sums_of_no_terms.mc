// An inner loop whose constant bounds give it no iterations leaves the element as it was.
// FLAGS:
// FLAGS: --stage=always
// OCLGRIND
#include <stdio.h>

enum { N = 70, TERMS = 0 };
static int sum[N][N], deep[N][N], term[N][N];

int main(void)
{
    for (int at = 0; at < N * N; at++)
        sum[at / N][at % N] = deep[at / N][at % N] = term[at / N][at % N] = at % 13 + 1;
#pragma mc parallel for collapse(2)
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++) {
            term[i][j] += 1;
            for (int k = 0; k < TERMS; k++)
                sum[i][j] += k * j;
        }
#pragma mc parallel for collapse(2)
    for (int i = 0; i < N; i++)
        for (int j = 0; j < N; j++) {
            sum[i][j] += 2;
            for (int k = TERMS - 1; k >= 0; k--)
                for (int l = 0; l < N; l++)
                    deep[i][j] += term[i][l] * term[l][j];
        }
#pragma mc parallel for
    for (int i = 0; i < N; i++) {
        for (int k = 0; k < TERMS; k++)
            deep[i][0] += term[i][k];
        for (int l = 0; l < N; l++)
            deep[i][l] += l;
    }
    long digest = 0;
    for (int at = 0; at < N * N; at++)
        digest += (at % 97 + 1) * (sum[at / N][at % N] + 3 * deep[at / N][at % N]);
    printf("%ld\n", digest);
}
