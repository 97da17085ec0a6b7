// Where only the serial order gives the serial values, the loop runs serially and says why.
// HOST: each loop needs values that no single iteration holds
#include <stdio.h>

enum { N = 100 };

int main(void)
{
    int length[N], out[N], work[8] = {0}, last = -1;
    for (int i = 0; i < N; i++)
        length[i] = (i * 5 + 2) % 8;
#pragma mc parallel for
    for (int i = 0; i < N; i++) {
        for (int k = 0; k <= length[i]; k++)
            work[k] = i + k; // WARNING: the value that 'work' has after the loop
        out[i] = work[length[i] / 2];
    }
    printf("%d %d %d\n", out[50], work[0], work[7]);
#pragma mc parallel for
    for (int i = 0; i < N; i++) {
        for (int k = 0; k < length[i]; k++)
            last = i * k;
        out[i] = last; // WARNING: add 'private(last)'
    }
    int running[2] = {0};
#pragma mc parallel for firstprivate(running)
    for (int i = 0; i < N; i++) {
        running[i % 2] += out[i]; // WARNING: may see what an earlier iteration wrote
        out[i] = running[0] - running[1];
    }
    for (int i = 0; i < N; i++)
        printf("%d\n", out[i]);
    return 0;
}
