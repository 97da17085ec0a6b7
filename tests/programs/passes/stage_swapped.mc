// A long inner loop goes through shared memory in chunks, however little of it there is.
// FLAGS: --stage=always --shared-mem=256
// EXPLAIN: swapped in chunks
// PROFILE: shared_bytes>=1 shared_bytes<=256
// OCLGRIND
#include "common.h"

int main(void)
{
    int rows = 45, cols = 51, depth = 37;
    float *a = FILLED(float, rows * depth), *b = FILLED(float, depth * cols);
    float *c = FILLED(float, rows * cols);
#pragma mc parallel for collapse(2)
    for (int i = 0; i < rows; i++)
        for (int j = cols - 1; j >= 0; j--) {
            float sum = 0;
            for (int k = depth - 1; k >= 0; k -= 2)
                sum += a[i * depth + k] * b[k * cols + j];
            c[i * cols + j] = sum;
        }
    SHOW(c, rows * cols);
}
