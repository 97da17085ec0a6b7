// An inner loop joins the grid though stores stand beside it, or its accesses interleave, but not
// where a store feeds its passes.
// ARGS: 21 21
// ARGS: 21 5
// EXPLAIN: the stores beside the loop over 'j' are further passes of it
// EXPLAIN: the inner loop over 'pair' is parallel too
// OCLGRIND
#include <stdio.h>
#include <stdlib.h>

enum { N = 24 };
static int data[N][N], fed[N][N];

int main(int argc, char **argv)
{
    const int n = atoi(argv[argc - 2]), width = atoi(argv[argc - 1]);
    int(*sums)[n] = calloc(n, sizeof *sums);
    for (int at = 0; at < N * N; at++)
        data[at / N][at % N] = at * 7 % 13;
#pragma mc parallel for
    for (int i = 0; i < n - 1; i++) {
        sums[i][i] = -1;
        for (int j = i + 1; j < width; j++) {
            sums[i][j] = 0;
            for (int k = 0; k < n; k++)
                sums[i][j] += data[k][i] * data[k][j];
            sums[j][i] = sums[i][j];
        }
    }
#pragma mc parallel for
    for (int i = 0; i < n; i++) {
        fed[i][0] = i;
        for (int j = 1; j < n; j++)
            fed[i][j] = fed[i][0] + sums[i][j];
        fed[i][n] = 9;
    }
#pragma mc parallel for
    for (int i = 0; i < n; i++)
        for (int pair = 0; pair < n / 2; pair++) {
            const int kept = fed[i][pair];
            fed[i][pair] = fed[i][n - 1 - pair];
            fed[i][n - 1 - pair] = kept;
        }
#pragma mc parallel for
    for (int i = 0; i < n; i++) {
        data[i][0] = 100;
        for (int j = 1; j < n; j++)
            data[i][j] += fed[i][j];
        data[i][n] = fed[i][n];
    }
    for (int at = 0; at < N * N; at++)
        printf("%d\n", data[at / N][at % N] + fed[at / N][at % N]);
}
