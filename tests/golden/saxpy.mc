// An elementwise loop, with host code that reads its result.
float saxpy(int n, float a, const float *x, float *y)
{
#pragma mc parallel for
    for (int i = 0; i < n; i++)
        y[i] = a * x[i] + y[i];
    return y[0];
}
