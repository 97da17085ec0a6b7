// A loop that is wrongly declared independent runs serially; those around and inside it do not.
// FLAGS: --from=openacc -Werror -Wno-unknown-pragmas
// HOST: some launches find that their iterations meet
#include <stdio.h>

enum { N = 20 };
static double m[N][N];
static int a[2 * N], grid[N][N], state[N];

static void eliminate(int n)
{
    // PROFILE: launches=1 device=cpu
#pragma acc parallel loop // WARNING: its iterations depend on each other through 'm'
    for (int k = 0; k < n; k++)
        for (int i = k + 1; i < n; i++)
            // PROFILE: launches=20
#pragma acc loop
            for (int j = k + 1; j < n; j++)
                m[i][j] -= m[i][k] * m[k][j];
}

static void add_later(int n, int gap)
{
#pragma acc parallel loop
    for (int i = 0; i < n; i++)
        if (a[i] % 5 != 1)
            a[i + gap] += a[i];
}

int main(int argc, char **argv)
{
    int n = N - 1 + argc, i, j, sum = 0, carried, x;
    // PROFILE: launches=1
#pragma acc parallel loop
    for (i = 0; i < n; i++) {
        a[i] = i;
#pragma acc loop vector // WARNING: depend on each other through 'a'
        for (j = 0; j < n; j++)
            a[i] += j * i, grid[i][j] = a[i] % 9, m[i][j] = (i + 1) * (j + 1) / 30.0;
    }
    eliminate(n); // Fused arithmetic would give other digits.
    // PROFILE: launches=19
#pragma acc parallel loop collapse(2) // WARNING: depend on each other through 'grid'
    for (i = 1; i < n; i++)
        for (j = 0; j < n; j++)
            grid[i][j] += grid[i - 1][j];
#pragma acc parallel loop // WARNING: depend on each other through 'grid'
    for (i = 0; i < n; i++)
        for (j = 5; j < n; j++)
            for (int k = 0; k < j - 4; k++)
                grid[k][j] = grid[k][j] % 50 * 2 + i;
#pragma acc parallel loop // WARNING: update 'sum' without a reduction
    for (i = 0; i < n; i++)
        sum += a[i];
#pragma acc parallel loop // WARNING: 'carried' carries a value
    for (i = 0; i < n; i++) {
        if (a[i] % 3 == 0)
            carried = i;
        else if (a[i] % 3 == 1)
            carried = -i;
        a[i] += carried;
    }
#pragma acc parallel loop // WARNING: depend on each other through 'state'
    for (i = 0; i < n; i++) {
        state[0] = i;
        for (j = 1; j < n; j++)
            state[j] = (state[j] + state[j - 1]) % 97;
    }
#pragma acc parallel loop // WARNING: may depend on each other through 'a'
    for (i = 0; i < n * n; i++)
        a[i / n] += i;
    // No atomic is asked for, but the data make iterations meet.
    // PROFILE: launches=1
#pragma acc parallel loop
    for (i = 0; i < 5000 * n; i++)
        state[a[i % n] & 1] += 3;
    for (int k = 0; k < n; k++)
#pragma acc parallel loop // WARNING: depend on each other through 'grid'
        for (i = 0; i < n; i++)
            grid[i][0] = (grid[i][0] + grid[k][0]) % 50;
    add_later(n, n);
    add_later(n, 3);
#pragma acc parallel loop // WARNING: 'break' cannot leave
    for (i = 0; i < n; i++)
        if (a[i] > 2000)
            break;
#pragma acc parallel loop // WARNING: cannot count the iterations
    for (j = 1; j < n; j *= 2)
        a[j]++;
#pragma acc parallel loop sideways // WARNING: unknown clause 'sideways'
    for (j = 0; j < n; j++)
        a[j]++;
#pragma acc parallel loop // WARNING: no 'for' loop follows
    while (j > 3)
        a[j--]++;
#pragma acc parallel loop // WARNING: an atomic statement that is not one access
    for (j = 0; j < n; j++) {
#pragma acc atomic
        x = state[a[j] % 2]++ * 2;
    }
#pragma acc parallel loop // WARNING: 'printf', whose order matters
    for (j = 0; j < n; j++)
        printf("%d %d %d %.0f\n", a[j], grid[j][n - 1], state[j], m[j][n - 1] * 1e18);
    printf("%d %d %d %d\n", sum, i, x, argv != NULL);
}
