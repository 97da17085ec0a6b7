// realloc carries the device's results along, and a new block at a freed address inherits nothing.
// SANITIZE
#include <stdio.h>
#include <stdlib.h>

static void advance(int *data, int n)
{
#pragma mc parallel for
    for (int i = 0; i < n; i++)
        data[i] = data[i] * 2 + i % 13;
}

static void report(const char *name, const int *data, int n)
{
    long sum = 0;
    for (int i = 0; i < n; i++)
        sum += (long)data[i] * (i % 100 + 1);
    printf("%s %ld\n", name, sum);
}

int main(void)
{
    int *data = calloc(500, sizeof *data);
    advance(data, 500);
    data = realloc(data, 90000 * sizeof *data);
    for (int i = 500; i < 90000; i++)
        data[i] = 1;
    advance(data, 90000);
    data = realloc(data, 700 * sizeof *data);
    advance(data, 700);
    report("resized", data, 700);
    free(data);

    for (int round = 0; round < 4; round++) {
        int n = 1000 - round % 2;
        int *fresh = round < 2 ? malloc(n * sizeof *fresh) : calloc(n, sizeof *fresh);
        for (int i = 0; round < 2 && i < n; i++)
            fresh[i] = round + 5;
        advance(fresh, n);
        report("fresh", fresh, n);
        advance(fresh, n); // Never read: it must not come home into the next block.
        free(fresh);
    }
    return 0;
}
