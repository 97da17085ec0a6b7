// The largest eigenvalue of a matrix, by loops and cuBLAS in turn. Usage: power [n] [steps]
//
// Run it with MC_PROFILE=1: the matrix is made on the device, and never leaves it.
#include <cublas_v2.h>
#include <math.h>
#include <mc.h>
#include <stdio.h>
#include <stdlib.h>

static void check(cublasStatus_t status)
{
    if (status != CUBLAS_STATUS_SUCCESS) {
        fprintf(stderr, "cuBLAS failed: %s\n", cublasGetStatusString(status));
        exit(1);
    }
}

// y = a x
static void multiply(int n, const double *a, const double *x, double *y)
{
    size_t row_bytes = n * sizeof *a;
    const double *device_a = mc_device_input(a, n * row_bytes);
    const double *device_x = mc_device_input(x, row_bytes);
    double *device_y = mc_device_pointer(y, row_bytes);
    if (device_a && device_x && device_y) {
        static cublasHandle_t cublas;
        if (!cublas)
            check(cublasCreate(&cublas));
        double one = 1, zero = 0;
        check(cublasDgemv(cublas, CUBLAS_OP_T, n, n, &one, device_a, n, device_x, 1, &zero,
                          device_y, 1));
        return;
    }

    // The addresses are null on another kind of device, and in the program that cc builds.
#pragma mc parallel for
    for (int i = 0; i < n; i++) {
        y[i] = 0;
        for (int j = 0; j < n; j++)
            y[i] += a[(long)i * n + j] * x[j];
    }
}

int main(int argc, char **argv)
{
    int n = argc > 1 ? atoi(argv[1]) : 4096, steps = argc > 2 ? atoi(argv[2]) : 50;
    double *a = malloc((size_t)n * n * sizeof *a);
    double *x = malloc(n * sizeof *x), *y = malloc(n * sizeof *y);
#pragma mc parallel for
    for (int i = 0; i < n; i++) {
        x[i] = 1;
        for (int j = 0; j < n; j++)
            a[(long)i * n + j] = 1.0 / (i + j + 1);
    }

    double length = 0;
    for (int step = 0; step < steps; step++) {
        multiply(n, a, x, y);
        double squares = 0;
#pragma mc parallel for reduction(+ : squares)
        for (int i = 0; i < n; i++)
            squares += y[i] * y[i];
        length = sqrt(squares);
#pragma mc parallel for
        for (int i = 0; i < n; i++)
            x[i] = y[i] / length;
    }
    printf("the eigenvalue is %.6f, and its vector starts with %.6f\n", length, x[0]);
    free(a); // Freeing an array also releases it from the device.
    free(x);
    free(y);
}
