// With no shared memory nothing is staged, and reductions do without it too.
// FLAGS: --stage=always --shared-mem=0
// EXPLAIN: 'x' is not staged: --shared-mem=0
// EXPLAIN: in registers, then by a second kernel
// PROFILE: shared_bytes=0
// OCLGRIND
#include "common.h"

int main(void)
{
    int n = 700, *x = FILLED(int, n);
    long pairs = 0;
#pragma mc parallel for reduction(+ : pairs)
    for (int i = 0; i < n; i++)
        for (int k = 0; k < 50; k++)
            pairs += x[i] == x[k];
    printf("%ld\n", pairs);
}
