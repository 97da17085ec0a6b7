// Elements and fields that a loop does not write keep the values that the host gave them.
// SANITIZE
#include <stdio.h>

enum { N = 1200 };
static int data[N], grid[30][40];
static struct { int made, kept; } pairs[N];

static void fill(int *view, int count, int stride, int value)
{
#pragma mc parallel for
    for (int i = 0; i < count; i++)
        view[i * stride] = value + i;
}

int main(void)
{
    for (int i = 0; i < N; i++)
        data[i] = grid[i / 40][i % 40] = pairs[i].kept = -i - 1;
    fill(data, 100, 1, 1000);
    fill(data + 300, 100, 3, 2000);
    data[301] = data[150] = data[50] = 7;
    fill(data + N - 1, 100, -2, 3000);
#pragma mc parallel for
    for (int i = 0; i < N; i++) {
        if (i * i % 11 == 3)
            data[i] = 0;
        pairs[i].made = i;
    }
    pairs[600].kept = 99;
#pragma mc parallel for collapse(2)
    for (int y = 1; y < 29; y++)
        for (int x = 1; x < 39; x++)
            grid[y][x] = y * x;
    long datas = 0, grids = 0, fields = 0;
    for (int i = 0; i < N; i++) {
        datas += (long)data[i] * (i + 1);
        grids += (long)grid[i / 40][i % 40] * (i + 1);
        fields += 3 * pairs[i].made + pairs[i].kept;
    }
    printf("datas %ld\ngrids %ld\nfields %ld\n", datas, grids, fields);
    return 0;
}
