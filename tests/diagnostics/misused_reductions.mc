// A reduction variable holds a partial result, which the body may only update by its operator.
static int twice_plus(int a, int b)
{
    return a + a + b;
}

void misuse(int n, int *a, int *b, int *bins)
{
    int sum = 0, best = 0, where = 0;
    double real = 0;
#pragma mc parallel for reduction(+ : sum)
    for (int i = 0; i < n; i++) {
        sum += a[i];
        b[i] = sum; // ERROR: 'sum' is used here other than to update it
    }
#pragma mc parallel for reduction(+ : sum)
    for (int i = 0; i < n; i++)
        sum = a[i] - sum; // ERROR: not a plain '+' update
#pragma mc parallel for reduction(+ : sum)
    for (int i = 0; i < n; i++)
        b[sum++] = i; // ERROR: not a plain '+' update
#pragma mc parallel for reduction(+ : sum)
    for (int i = 0; i < n; i++)
        sum = twice_plus(sum, a[i]); // ERROR: not a plain '+' update
#pragma mc parallel for reduction(max : best)
    for (int i = 0; i < n; i++)
        best = a[i] < best ? a[i] : best; // ERROR: not a plain 'max' update
#pragma mc parallel for reduction(max : best) // NOTE: look for it in a second loop
    for (int i = 0; i < n; i++)
        if (a[i] > best) {
            best = a[i]; // ERROR: not a plain 'max' update
            where = i;
        }
#pragma mc parallel for reduction(+ : bins[0 : 8])
    for (int i = 0; i < n; i++)
        bins[a[i]] += bins[0]; // ERROR: 'bins' is used here other than to update it
#pragma mc parallel for reduction(| : real) // ERROR: real
    for (int i = 0; i < n; i++)
        real = real || a[i];
    b[0] = where;
}
