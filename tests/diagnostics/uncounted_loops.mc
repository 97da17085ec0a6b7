// A parallel loop's iterations must be countable before it starts.
void loops(int n, int *a, double *x)
{
#pragma mc parallel for
    for (int i = 1; i < n; i *= 2) // ERROR: its step is not just a fixed amount
        a[i] = 0;
#pragma mc parallel for
    for (int i = 0, j = 0; i < n; i++, j += 2) // ERROR: its step is not just a fixed amount
        a[j] = i;
#pragma mc parallel for
    for (int i = 0; i < n && a[i]; i++) // ERROR: does not compare the index with a fixed limit
        x[i] = 0;
#pragma mc parallel for
    for (double t = 0; t < 1; t += 0.25) // ERROR: neither an integer nor a pointer
        a[(int)(4 * t)] = 0;
#pragma mc parallel for
    for (int i = 0; i < n; i--) // ERROR: away from the limit
        a[i] = 0;
#pragma mc parallel for
    for (int i = 0;; i++) // ERROR: it has no test
        a[i] = 0;
#pragma mc parallel for
    for (int i = 0; i < n; i++)
        if (a[i])
            i++; // ERROR: 'i' is the index of a parallel loop
#pragma mc parallel for
    for (int i = 0; i < n; i++)
        if (a[i])
            n = i; // ERROR: 'n' bounds a parallel loop
#pragma mc parallel for collapse(2) // ERROR: needs 2 perfectly nested loops, but there is only 1
    for (int i = 0; i < n; i++) { // NOTE: move the rest into the inner loop
        x[i] = 0;
        for (int j = 0; j < n; j++)
            a[i * n + j] = 0;
    }
}
