// Tests, clamps and remainders for the border are settled in the interior, and kept near the border.
// ARGS: 67 139
// ARGS: 5 3
// EXPLAIN: left out in threads away from it
// EXPLAIN: elements of 'clamped', with its halo
// FLAGS:
// FLAGS: --stage=always
// OCLGRIND
#include <stdio.h>
#include <stdlib.h>

static int clamp(int value, int high)
{
    if (value < 0)
        value = 0;
    if (value > high)
        value = high;
    return value;
}

static void report(const char *name, const int *values, int count)
{
    long sum = 0;
    for (int i = 0; i < count; i++)
        sum += (long)values[i] * (i % 251 + 1);
    printf("%s %ld\n", name, sum);
}

int main(int argc, char **argv)
{
    int rows = argc > 2 ? atoi(argv[1]) : 1, cols = argc > 2 ? atoi(argv[2]) : 1;
    int *in = malloc(rows * cols * sizeof *in), *out = malloc(rows * cols * sizeof *out);
    const int *clamped = in;
    for (int i = 0; i < rows * cols; i++)
        in[i] = i * 29 % 61;

#pragma mc parallel for collapse(2)
    for (int y = 0; y < rows; y++)
        for (int x = 0; x < cols; x++) {
            int sum = 0;
            for (int dy = -2; dy <= 2; dy++)
                for (int dx = 2; dx >= -2; dx--) {
                    if (y + dy < 0 || y + dy >= rows || x + dx <= -1 || x + dx > cols - 1)
                        continue;
                    sum += in[(y + dy) * cols + x + dx] * (dy + 3 * dx + 9);
                }
            out[y * cols + x] = sum;
        }
    report("guarded", out, rows * cols);

#pragma mc parallel for collapse(2)
    for (int y = rows - 1; y >= 0; y--)
        for (int x = 0; x < cols; x++) {
            int sum = 0;
            for (int dy = -2; dy <= 2; dy++)
                for (int dx = -1; dx <= 3; dx++) {
                    int u = x + dx < 0 ? 0 : x + dx >= cols ? cols - 1 : x + dx;
                    sum += clamped[clamp(y + dy, rows - 1) * cols + u] * (dy + 3 * dx + 9);
                }
            out[y * cols + x] = sum;
        }
    report("clamped", out, rows * cols);

#pragma mc parallel for collapse(2)
    for (int y = 0; y < rows; y++)
        for (int x = 0; x < cols; x++)
            out[y * cols + x] = x == 0 || y == rows - 1
                                    ? -1
                                    : in[(y + rows - 1) % rows * cols + x] +
                                          2 * in[y * cols + (x + 1) % cols];
    report("periodic", out, rows * cols);
    free(in);
    free(out);
    return 0;
}
