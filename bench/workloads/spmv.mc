// A sparse matrix (CSR, 16 to 111 entries a row, banded) times a vector.
// Usage: spmv [rows] [repeats]
// BENCH: gpu=2097152 cpu=131072 power=1
// ARGS: 301 2
// ARGS: 9001 3
// OCLGRIND: --stage=always --shared-mem=2048
#include "../workload.h"

int main(int argc, char **argv)
{
    int rows = argument(argc, argv, 1, 1 << 21), repeats = argument(argc, argv, 2, 20);
    int *start = malloc((rows + 1) * sizeof *start);
    start[0] = 0;
    for (int i = 0; i < rows; i++)
        start[i + 1] = start[i] + 16 + next_random() % 96;
    int *column = malloc(start[rows] * sizeof *column);
    for (int i = 0; i < rows; i++)
        for (int at = start[i]; at < start[i + 1]; at++)
            column[at] = (i + 2 * (at - start[i]) + next_random() % 2) % rows;
    float *value = random_floats(start[rows]), *x = random_floats(rows);
    float *y = malloc(rows * sizeof *y);
    start_timing();
    for (int r = 0; r < repeats; r++) {
#pragma mc parallel for
        for (int i = 0; i < rows; i++) {
            float sum = 0;
            for (int at = start[i]; at < start[i + 1]; at++)
                sum += value[at] * x[column[at]];
            y[i] = sum;
        }
    }
    REPORT(y, rows);
}
