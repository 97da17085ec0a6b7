// A launch whose variable-length array outgrows a thread's room runs on the host instead.
// HOST: the second launch needs 16,000 bytes for each iteration
#include <stdio.h>

static double out[50];

static void run(int n)
{
#pragma mc parallel for
    for (int i = 0; i < 50; i++) {
        double work[n];
        for (int k = 0; k < n; k++)
            work[k] = i + k;
        out[i] += work[n - 1 - i];
    }
}

int main(void)
{
    run(1024);
    run(2000);
    run(60);
    for (int i = 0; i < 50; i += 7)
        printf("%.0f\n", out[i]);
}
