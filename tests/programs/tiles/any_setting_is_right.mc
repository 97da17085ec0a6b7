// Whatever setting of the tuner's space a loop is given, it gets the serial result. The first sizes
// are odd and the second aligned; all arithmetic is exact.
// FLAGS: --random-plans=1
// ARGS: 37 21
// ARGS: 40 24
// EXPLAIN: random plan:
// OCLGRIND
#include <stdio.h>
#include <stdlib.h>

static float *filled(int count, int period)
{
    float *values = malloc(count * sizeof *values);
    for (int i = 0; i < count; i++)
        values[i] = (float)(i * 7 % period);
    return values;
}

static void show(const char *name, const float *values, int count)
{
    long sum = 0;
    for (int i = 0; i < count; i++)
        sum += (long)values[i] * (i % 251 + 1);
    printf("%s %ld\n", name, sum);
}

static void lines(int n, int m, const float *a, float *c)
{
#pragma mc parallel for
    for (int i = 0; i < n * m; i++)
        c[i] += 2 * a[i];
    show("update", c, n * m);

    float sum = 0, bins[5] = {0};
    int last = -1;
#pragma mc parallel for reduction(+ : sum, bins[0 : 5])
    for (int i = 0; i < n * m; i++) {
        sum += a[i];
        bins[(int)a[i] % 5] += 1;
        if (a[i] == 3)
            last = i;
    }
    printf("%g %d\n", sum, last);
    show("bins", bins, 5);

#pragma mc parallel for
    for (int i = 0; i < m; i++) {
        float dot = 0;
        for (int j = 0; j < n; j++)
            dot += a[i * n + j] * a[j];
        c[i] = dot;
    }
    show("rows", c, m);

#pragma mc parallel for
    for (int j = 0; j < n; j++) {
        float total = 0;
        for (int i = 0; i < m; i++)
            total += a[i * n + j];
        c[j] = total;
    }
    show("columns", c, n);
}

static void planes(int n, int m, const float *a, const float *b, float *c)
{
#pragma mc parallel for collapse(2)
    for (int i = 0; i < m; i++)
        for (int j = 0; j < n; j++)
            for (int k = 0; k < m; k++)
                c[i * n + j] += a[i * m + k] * b[k * n + j];
    show("product", c, n * m);

    float change = 0;
#pragma mc parallel for collapse(2) reduction(max : change)
    for (int i = 1; i < m - 1; i++)
        for (int j = 1; j < n - 1; j++) {
            c[i * n + j] = a[(i - 1) * n + j] + a[(i + 1) * n + j] + a[i * n + j - 1] + b[i * n + j];
            if (c[i * n + j] > change)
                change = c[i * n + j];
        }
    printf("%g\n", change);
    show("stencil", c, n * m);

#pragma mc parallel for collapse(2)
    for (int i = 0; i < m; i++)
        for (int j = 1; j < n; j++)
            c[i * n + j] = a[i * n + j] - b[i * n + j];
    show("difference", c, n * m);

#pragma mc parallel for
    for (int t = 0; t < n * m; t++)
        c[t % n * m + t / n] = a[t];
    show("transpose", c, n * m);

#pragma mc parallel for collapse(2)
    for (int i = 0; i < m; i++)
        for (int j = 0; j < n; j++)
            c[i * n + j] = a[i * n + (j + 1) % n] + a[(i ? i - 1 : 0) * n + j] + a[i * n + j];
    show("borders", c, n * m);
}

static void solids(int n, int m, const float *a, float *c)
{
#pragma mc parallel for collapse(3)
    for (int k = 1; k < 4; k++)
        for (int i = 0; i < m / 5; i++)
            for (int j = 0; j < n - 1; j++) {
                const int at = (k * (m / 5) + i) * n + j;
                c[at] = a[at - m / 5 * n] + a[at + m / 5 * n] + a[at + 1] + a[at];
            }
    show("solid", c, n * m);

#pragma mc parallel for collapse(4)
    for (int h = 0; h < 2; h++)
        for (int k = 0; k < 3; k++)
            for (int i = 0; i < 3; i++)
                for (int j = 0; j < n; j++)
                    c[((h * 3 + k) * 3 + i) * n + j] += a[i * n + j] * (float)(h + 2 * k);
    show("folded", c, n * m);
}

int main(int argc, char **argv)
{
    int n = atoi(argv[argc - 2]), m = atoi(argv[argc - 1]);
    float *a = filled(n * m, 11), *b = filled(n * m, 5), *c = filled(n * m, 3);
    lines(n, m, a, c);
    planes(n, m, a, b, c);
    solids(n, m, a, c);
}
