// Iterations that skip a staged loop, or leave it early, still help to load and reach its barriers.
// FLAGS: --stage=always --shared-mem=1024
// EXPLAIN: swapped in chunks
// PROFILE: shared_bytes>=1
// OCLGRIND
#include "common.h"

int main(void)
{
    int n = 601, count = 300, *x = FILLED(int, n), *steps = FILLED(int, count);
    int *reached = FILLED(int, n);
#pragma mc parallel for
    for (int i = 0; i < n; i++) {
        if (x[i] == 3)
            continue;
        int total = 0;
        for (int k = 0; k < count; k++) {
            if (steps[k] == x[i])
                continue;
            if (total > 2 * i)
                break;
            total += steps[k];
        }
        reached[i] = total;
    }
    SHOW(reached, n);
}
