// An array or struct from outside that each iteration fills and then reads is private.
#include <stdio.h>
#include <string.h>

enum { N = 157 };
static int in[N], out[N];
struct point {
    int x, y;
};

static void report(const char *name, int value)
{
    long sum = 0;
    for (int i = 0; i < N; i++)
        sum += (long)out[i] * (i + 1);
    printf("%s %ld %d\n", name, sum, value);
}

static void fill(int *window, int count, int from)
{
    for (int k = 0; k < count; k++)
        window[k] = in[(from + k) % N];
}

static int smooth(int i)
{
    static int buffer[3];
    fill(buffer, 3, i);
    return buffer[0] + 2 * buffer[1] + buffer[2];
}

static void run(int m)
{
    int window[8] = {1, 2, 3, 4, 5, 6, 7, 8}, list[16], counts[4], square[3][3];
    struct point p;
#pragma mc parallel for
    for (int i = 0; i < N; i++) {
        fill(window, m, i);
        out[i] = window[0] + window[i % m] + window[7];
    }
    report("partly_filled_by_helper", window[m - 1] * 1000 + window[7]);
#pragma mc parallel for
    for (int i = 0; i < N; i++) {
        int length = 0;
        for (int j = 0; j < 16; j++)
            if (in[(i + j) % N] > 60)
                list[length++] = j;
        out[i] = length > 0 ? list[i % length] : -1;
    }
    report("list", 0);
#pragma mc parallel for
    for (int i = 0; i < N; i++) {
        if (in[i] % 2)
            continue;
        for (int j = 0; j <= i % 16; j++)
            list[j] = j * i;
        out[i] = list[i % 16 / 2];
    }
    report("list_again", 0);
#pragma mc parallel for
    for (int i = 0; i < N; i++) {
        memset(counts, 0, sizeof counts);
        for (int j = 0; j < 9; j++)
            counts[in[(i + j) % N] % 4]++;
        out[i] = counts[i % 4];
    }
    report("cleared", counts[1] * 10 + counts[2]);
#pragma mc parallel for
    for (int i = 0; i < N; i++) {
        for (int a = 0; a < 3; a++)
            for (int b = 0; b < 3; b++)
                square[a][b] = in[i] * a + b;
        p.x = square[i % 3][1];
        p.y = square[2][i % 3];
        out[i] = p.x * p.y;
    }
    report("matrix_and_struct", square[1][2] + p.y);
#pragma mc parallel for
    for (int i = 0; i < N; i++)
        out[i] = smooth(i);
    report("static_in_helper", 0);
#pragma mc parallel for
    for (int i = 0; i < N; i++) {
        for (int k = 0; k < 4; k++)
            counts[(i + k) % 4] = in[i] + k;
        out[i] = counts[0] - 2 * counts[3];
    }
    report("rotated", counts[1]);
    int point[3] = {1, 2, 3};
#pragma mc parallel for firstprivate(point)
    for (int i = 0; i < N; i++) {
        point[i % 3] += in[i];
        out[i] = point[0] * point[1] - point[2];
        point[i % 3] -= in[i];
    }
    report("changed_and_restored", point[1]);
#pragma mc parallel for
    for (int i = 0; i < N; i++) {
        if (i == 0)
            out[0] = 5;
        else
            out[i] = in[i];
        out[i] *= 3;
    }
    report("still_shared", 0);
}

int main(void)
{
    for (int i = 0; i < N; i++)
        in[i] = (i * 37 + 11) % 101;
    run(3);
    run(8);
    return 0;
}
