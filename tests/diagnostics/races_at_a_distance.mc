// A longer distance is a race once the count is known, or the loop skips that many elements.
void races(int n, double *x)
{
    int length = 1000;
#pragma mc parallel for
    for (int i = 0; i < length; i++)
        x[i + 300] = x[i]; // ERROR: this reads an element of 'x'
#pragma mc parallel for
    for (int i = 4; i < n; i++)
        x[i] = x[i - 4] + 1; // ERROR: this reads an element of 'x'
#pragma mc parallel for
    for (int i = 0; i < n; i++)
        x[i] = x[i + 2]; // ERROR: this reads an element of 'x'
#pragma mc parallel for
    for (int i = 0; i < length; i++)
        x[i + 1000] = x[i];
}
