// A scalar that the first iteration starts, and only some others set, is carried.
void fill_forward(int n, const double *x, double *out)
{
    double last;
#pragma mc parallel for
    for (int i = 0; i < n; i++) {
        if (i == 0)
            last = 0;
        if (x[i] > 0)
            last = x[i];
        out[i] = last; // ERROR: 'last' carries a value
    }
}
