// A struct of a pointer and sizes may be copied, built, returned and passed by address in a loop.
#include <stdio.h>
#include <stdlib.h>

enum { ROWS = 37, COLS = 29 };

typedef struct {
    long *data;
    int rows, cols, pitch;
} View;

typedef struct {
    View from, to;
    int weights[3];
} Job;

static long *at(View v, int row, int col) { return &v.data[row * v.pitch + col]; }
static View row_of(View v, int row) { return (View){at(v, row, 0), 1, v.cols, v.pitch}; }
static void decrease(int *count) { --*count; }
static void drop_first(View *v) { v->data++, decrease(&v->cols); }

static long total(const View *v)
{
    long sum = 0;
    for (int col = 0; col < v->cols; col++)
        sum += *at(*v, 0, col);
    return sum;
}

static void run(Job job, int row)
{
    View both[2] = {row_of(job.from, row), row_of(job.to, row)};
    View chosen = row % 2 ? both[0] : row_of(job.from, ROWS - 1 - row);
    drop_first(&chosen);
    for (int k = 0; k < 3; k++)
        both[1].data[k] = job.weights[k] * total(&chosen);
}

int main(void)
{
    View in = {malloc(ROWS * COLS * sizeof(long)), ROWS, COLS - 2, COLS};
    Job job = {in, {calloc(ROWS * 3, sizeof(long)), ROWS, 3, 3}, {2, -3, 5}};
#pragma mc parallel for collapse(2)
    for (int row = 0; row < in.rows; row++)
        for (int col = 0; col < in.pitch; col++)
            *at(in, row, col) = row * 7 + col * col;
#pragma mc parallel for
    for (int row = 0; row < job.to.rows; row++)
        run(job, row);
    for (int k = 0; k < ROWS * 3; k++)
        printf("%ld\n", job.to.data[k]);
}
