// Arrays reached through struct members move as needed, and the members still hold host addresses afterwards.
// SANITIZE
#include <stdio.h>
#include <stdlib.h>

struct vector {
    int count;
    long *at;
};

struct sparse {
    int rows, *start, *column;
    struct vector values;
};

static void multiply(const struct sparse *m, const struct vector *x, struct vector *y)
{
#pragma mc parallel for
    for (int row = 0; row < m->rows; row++) {
        long sum = 0;
        for (int k = m->start[row]; k < m->start[row + 1]; k++)
            sum += m->values.at[k] * x->at[m->column[k]];
        y->at[row] = sum % 10007;
    }
}

int main(void)
{
    enum { N = 211, MOST = N * 70 };
    struct sparse m = {N, calloc(N + 1, sizeof(int)), calloc(MOST, sizeof(int)), {0, calloc(MOST, sizeof(long))}};
    struct vector x = {N, calloc(N, sizeof(long))}, y = {N, calloc(N, sizeof(long))};
    long *first = x.at, sum = 0;
    for (int row = 0; row < N; row++) {
        for (int k = 0; k < row % 70; k++) { // Some rows are empty.
            m.column[m.values.count] = (row + k * 17) % N;
            m.values.at[m.values.count++] = k + 1;
        }
        m.start[row + 1] = m.values.count;
        x.at[row] = row;
    }
    for (int step = 0; step < 4; step++) {
        multiply(&m, &x, &y);
        struct vector old = x;
        x = y, y = old;
        m.values.at[step * 100] += 3;
    }
    for (int i = 0; i < N; i++)
        sum += x.at[i] * (i + 1);
    printf("sum %ld\nsame_pointer %d\n", sum, x.at == first);
    return 0;
}
