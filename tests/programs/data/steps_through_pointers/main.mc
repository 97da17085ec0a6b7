// Steps and boundary values that are called through pointers leave the grid on the device.
// PROFILE: to_device_bytes<=450000 to_host_bytes<=50000
#include <stdio.h>
#include <stdlib.h>

void add_index(int n, int *u);

static void halve(int n, int *u)
{
#pragma mc parallel for
    for (int i = 0; i < n; i++)
        u[i] /= 2;
}

static void print_last(int n, int *u)
{
    printf("%d\n", u[n - 1]);
}

static int ramp(int step)
{
    return 3 * step;
}

static void (*const stages[])(int, int *) = {add_index, halve, print_last};

static void solve(int n, int *u, int (*boundary)(int))
{
    for (int step = 0; step < 20; step++) {
        for (int s = 0; s < 3; s++)
            (*stages[s])(n, u);
        u[0] = boundary(step);
        for (int i = 1; i < 8; i++)
            u[i] += boundary(i);
    }
}

int main(void)
{
    int n = 100000, *u = calloc(n, sizeof *u);
    solve(n, u, ramp);
    printf("%d %d\n", u[0], u[5]);
    free(u);
}
