// Every function of complex.h agrees with the host's, on both sides of each branch cut.
#include <stdio.h>
#include <tgmath.h>

enum { SIDE = 6, N = SIDE * SIDE, KINDS = 21 };
static const double parts[SIDE] = {-2.5, -0.5, -0.0, 0.0, 1e-9, 1.75};
static double complex in[N], out[N][KINDS];

static double complex cubed(double complex z) { return z * z * z; }

static void apply(double complex z, double complex *r)
{
    *r++ = exp(z), *r++ = sqrt(z), *r++ = log(z + 4), *r++ = pow(z + 3, 0.5 - z);
    *r++ = sin(z), *r++ = cos(z), *r++ = tan(z), *r++ = sinh(z), *r++ = cosh(z), *r++ = tanh(z);
    *r++ = asin(z), *r++ = acos(z), *r++ = atan(z);
    *r++ = asinh(z), *r++ = acosh(z), *r++ = atanh(z);
    *r++ = CMPLX(fabs(z), carg(z));
    *r++ = 2 / (z - 3 * I) + cubed(-z) + cproj(~z);
    float complex narrow = z;
    narrow += 1;
    narrow *= conj(narrow) * I;
    __imag__ narrow -= 1;
    *r++ = narrow;
    *r++ = z ? z / (1e200 + 1e200 * I) * 1e200 : 7;
    *r = z;
    *r *= *r;
}

int main(void)
{
    for (int i = 0; i < N; i++)
        in[i] = CMPLX(parts[i / SIDE], parts[i % SIDE]);
    double complex total = 1 + I;
#pragma mc parallel for reduction(+ : total)
    for (int i = 0; i < N; i++) {
        apply(in[i], out[i]);
        total += in[i] * I;
    }
    printf("total %.6f %.6f\n", creal(total), cimag(total));
    for (int kind = 0; kind < KINDS; kind++) {
        int close = 0;
        for (int i = 0; i < N; i++) {
            double complex expected[KINDS];
            apply(in[i], expected);
            close += fabs(out[i][kind] - expected[kind]) <= 1e-12 * fabs(expected[kind]);
        }
        printf("kind%d %d\n", kind, close);
    }
}
