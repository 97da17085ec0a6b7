// In a tiled loop, the last iteration that sets a variable decides it; with none, it stays.
// FLAGS: --stage=always
// PROFILE: shared_bytes>=1
// EXPLAIN: from tiles in shared memory
// OCLGRIND
#include "common.h"

int main(void)
{
    int n = 47, depth = 18, *a = FILLED(int, n * depth), *b = FILLED(int, depth * n);
    int sum = -1, where = -1, never = -1;
#pragma mc parallel for collapse(2)
    for (int i = n - 1; i >= 0; i--)
        for (int j = 0; j < n; j++) {
            sum = 0;
            for (int k = 0; k < depth; k++)
                sum += a[i * depth + k] * b[k * n + j];
            if (sum % 97 == 5)
                where = i * n + j;
            if (sum < 0)
                never = sum;
        }
    printf("%d %d %d\n", sum, where, never);
}
