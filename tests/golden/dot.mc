// A reduction.
double dot(int n, const double *x, const double *y)
{
    double sum = 0;
#pragma mc parallel for reduction(+ : sum)
    for (int i = 0; i < n; i++)
        sum += x[i] * y[i];
    return sum;
}
