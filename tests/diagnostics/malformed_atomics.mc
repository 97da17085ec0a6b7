// An atomic statement must have one of OpenMP's forms.
void forms(int n, int *a, int *x, int *y)
{
#pragma mc parallel for
    for (int i = 0; i < n; i++) {
        int v;
#pragma mc atomic // NOTE: write 'atomic write' for a plain store
        *x = a[i]; // ERROR: not one atomic access
#pragma mc atomic
        v = (*x)++; // ERROR: not one atomic access
#pragma mc atomic write
        *x = *x + 1; // ERROR: not one atomic access
#pragma mc atomic read
        v = *x + *y; // ERROR: not one atomic access
#pragma mc atomic capture
        { // ERROR: not one atomic access
            *x += v;
            *y += v;
        }
    }
}
