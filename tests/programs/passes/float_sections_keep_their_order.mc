// Sums of floats into a section take no atomics: small ones get a copy for each thread in shared
// memory, and column sums give each element to one thread.
// EXPLAIN: in a copy for each thread, in shared memory
// EXPLAIN: gets its own element of the reduced section
// OCLGRIND
#include <stdio.h>

enum { N = 9001, ROWS = 131, COLS = 259 };
static float weight[N], table[ROWS][COLS];

int main(void)
{
    float bins[13] = {5}, sums[COLS] = {7};
    double total = 0;
    for (int i = 0; i < N; i++)
        weight[i] = (float)(i * 37 % 101);
    for (int i = 0; i < ROWS * COLS; i++)
        table[i / COLS][i % COLS] = (float)(i % 17);
#pragma mc parallel for reduction(+ : bins[0 : 13], total)
    for (int i = 0; i < N; i++) {
        bins[(int)weight[i] % 13] += weight[i];
        total += weight[i];
    }
#pragma mc parallel for reduction(+ : sums[0 : COLS])
    for (int i = 0; i < ROWS; i++)
        for (int j = 0; j < COLS; j++)
            sums[j] += table[i][j];
    for (int b = 0; b < 13; b++)
        printf("%d %d\n", (int)bins[b], (int)sums[b * 21]);
    printf("%d\n", (int)total);
    return 0;
}
