// Rows with a border: a loop that keeps to its rows is launched, and one that runs past them is not.
// FLAGS: --from=openacc
// HOST: some launches find that their iterations meet
#include <stdio.h>

enum { N = 10, CELLS = (N + 2) * (N + 2) * (N + 2) };
static int a[CELLS];

#define AT(i, j, k) a[((i) * (ny + 2) + (j)) * (nx + 2) + (k)]

int main(int argc, char **argv)
{
    const int nx = N - 1 + argc, ny = nx - argc, too_long = 3 * nx;
    for (int i = 0; i < CELLS; i++)
        a[i] = i % 17;
    // PROFILE: launches=1 to_device_bytes>=1
#pragma acc parallel loop
    for (int i = 1; i <= nx; i++)
        for (int j = 1; j <= ny; j++)
            for (int k = 1; k <= nx; k++)
                if ((i + j + k) % 2 == 0)
                    AT(i, j, k) = AT(i - 1, j, k) + AT(i, j + 1, k) + AT(i, j, k - 1);
    // PROFILE: launches=1 device=cpu
#pragma acc parallel loop
    for (int j = 0; j < ny; j++)
        for (int k = j; k < too_long; k++)
            if (AT(0, j, k) % 5)
                AT(0, j, k) = AT(0, k, j) * 3 % 101 + j;
    // PROFILE: launches=1 to_device_bytes>=1
#pragma acc parallel loop
    for (int j = 0; j < ny; j++)
        for (int k = 0; k < j; k++)
            AT(0, j, k) = AT(0, k, j);
    unsigned hash = argv != NULL;
    for (int i = 0; i < CELLS; i++)
        hash = hash * 31 + a[i];
    printf("%u\n", hash);
}
