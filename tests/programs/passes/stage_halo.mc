// A star's tile has corners that the loop never reads, and that may lie outside the array.
// FLAGS: --stage=always
// EXPLAIN: of 'from', with its halo
// PROFILE: shared_bytes>=1
// OCLGRIND
#include "common.h"

int main(void)
{
    int n = 75, *from = FILLED(int, n * n - 1), *to = FILLED(int, n * n);
#pragma mc parallel for collapse(2)
    for (int i = 1; i < n - 1; i++)
        for (int j = 1; j < n - 1; j++)
            to[i * n + j] = from[(i - 1) * n + j] + 2 * from[i * n + j - 1] +
                            3 * from[i * n + j + 1] + 4 * from[(i + 1) * n + j];
    SHOW(to, n * n);
}
