// A library for heat.py. Its functions work on arrays that NumPy owns.
#include <math.h>

// One Jacobi step on an n by n plate. Returns the largest change.
double relax(int n, const double *old, double *new)
{
    double change = 0;
#pragma mc parallel for collapse(2) reduction(max : change)
    for (int i = 1; i < n - 1; i++)
        for (int j = 1; j < n - 1; j++) {
            int at = i * n + j;
            new[at] = (old[at - n] + old[at + n] + old[at - 1] + old[at + 1]) / 4;
            change = fmax(change, fabs(new[at] - old[at]));
        }
    return change;
}

// Reads the plate at some sensors. The subscripts do not show how large the plate is, and mesicc
// did not see it allocated, so a map clause gives its extent.
void probe(int n, const double *plate, int count, const int *sensors, double *readings)
{
#pragma mc parallel for map(to : plate[0 : n * n])
    for (int k = 0; k < count; k++)
        readings[k] = plate[sensors[k]];
}
