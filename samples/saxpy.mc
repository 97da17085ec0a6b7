// The smallest program: one pragma on one loop.
//
//     mesicc saxpy.mc -o saxpy
//     MC_PROFILE=1 ./saxpy        shows the device, the launch and the bytes that moved
//     MC_DEVICE=cpu ./saxpy       runs the same binary on CPU threads
#include <stdio.h>
#include <stdlib.h>

int main(void)
{
    int n = 1000000;
    float *x = malloc(n * sizeof *x), *y = malloc(n * sizeof *y);
    for (int i = 0; i < n; i++) {
        x[i] = i % 100;
        y[i] = 1;
    }

    // The pragma promises that the iterations are independent. mesicc works out from the
    // subscripts which elements to copy to the device.
#pragma mc parallel for
    for (int i = 0; i < n; i++)
        y[i] = 2 * x[i] + y[i];

    // Host code reads the results as usual, and they come back when it does.
    printf("y[7] = %g and y[%d] = %g\n", y[7], n - 1, y[n - 1]);
    free(x);
    free(y);
}
