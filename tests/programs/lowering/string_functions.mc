// The functions of string.h work on any mix of local, constant and shared memory.
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { N = 50, KINDS = 7 };
static long out[KINDS][N];
static int rows[N][6];
static char words[N][12];
static unsigned char stream[N * 5];

int main(void)
{
    for (int i = 0; i < N; i++) {
        snprintf(words[i], sizeof words[i], "w%d", i * i * i);
        for (int k = 0; k < 6; k++)
            rows[i][k] = i + 10 * k;
    }
#pragma mc parallel for
    for (int i = 0; i < N; i++) {
        float x = i * 0.25f;
        uint32_t bits;
        memcpy(&bits, &x, sizeof bits);
        out[0][i] = bits;
        memcpy(stream + 5 * i + 1, &bits, 4);
        memmove(rows[i] + i % 2, rows[i] + 1 - i % 2, (i % 5 + 1) * sizeof(int));
        int local[2][3];
        memset(local, 0xff, sizeof local);
        memmove(local, rows[i], i % 7 * sizeof(int));
        memset(local[1], 0, i % 3);
        for (int k = 0; k < 6; k++)
            out[1][i] += (k + 1L) * local[k / 3][k % 3];
        char word[12];
        out[2][i] = strlen(strcpy(word, words[i]));
        out[3][i] = (strcmp(word, "w27") > 0) + 2 * (strcmp(word, "w27") == 0);
        out[4][i] = (strncmp(word, "w12", i % 5) < 0) + 2 * !memcmp(word, words[5], 2);
        for (size_t k = 0; k < strlen(word); k++)
            word[k + (k == 2)] = k == 2 ? 0 : word[k];
        out[5][i] = strlen(word);
        uint16_t halves[2];
        memcpy(halves, stream + 5 * i + 1, sizeof halves);
        out[6][i] = halves[1];
    }
    for (int kind = 0; kind < KINDS; kind++) {
        long sum = 0;
        for (int i = 0; i < N; i++)
            sum += out[kind][i] * (i + 1);
        printf("kind%d %ld\n", kind, sum);
    }
}
