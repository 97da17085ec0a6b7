// Each faulty clause gets its own message, and the file is read to its end.
void fill(int *a, int n, int sum)
{
#pragma mc parallel for collapse(n) // ERROR: 'collapse' needs a constant
    for (int i = 0; i < n; i++) a[i] = i;
#pragma mc parallel for collapse(0) // ERROR: 'collapse' needs a constant
    for (int i = 0; i < n; i++) a[i] = i;
#pragma mc parallel for collapse // ERROR: expected '('
    for (int i = 0; i < n; i++) a[i] = i;
#pragma mc parallel for collapse(1 // ERROR: expected ')'
    for (int i = 0; i < n; i++) a[i] = i;
#pragma mc parallel for collapse(1) collapse(1) // ERROR: already has a 'collapse' clause
    for (int i = 0; i < n; i++) a[i] = i;
#pragma mc parallel for block(1, 2, 3, 4) // ERROR: three sizes at most
    for (int i = 0; i < n; i++) a[i] = i;
#pragma mc parallel for block(0) // ERROR: must be 1 or more
    for (int i = 0; i < n; i++) a[i] = i;
#pragma mc parallel for block(1.5) // ERROR: must be an integer
    for (int i = 0; i < n; i++) a[i] = i;
#pragma mc parallel for block(8,) // ERROR: expected an expression
    for (int i = 0; i < n; i++) a[i] = i;
#pragma mc parallel for if(size > 0) // ERROR: 'size' is not declared
    for (int i = 0; i < n; i++) a[i] = i;
#pragma mc parallel for reduction(sum) // ERROR: starts with its operator
    for (int i = 0; i < n; i++) a[i] = i;
#pragma mc parallel for reduction(+ : a[0]) // ERROR: 'a[0]' is not one
    for (int i = 0; i < n; i++) a[i] = i;
#pragma mc parallel for reduction(+ : sum[0 : 2]) // ERROR: it has no sections
    for (int i = 0; i < n; i++) a[i] = i;
#pragma mc parallel for reduction(+ : sum) private(sum) // ERROR: already in a 'reduction' clause
    for (int i = 0; i < n; i++) a[i] = i;
#pragma mc parallel for private(a[0 : n]) // ERROR: takes the names of variables
    for (int i = 0; i < n; i++) a[i] = i;
#pragma mc parallel for map(to : a) // ERROR: give its extent, as in 'a[0:n]'
    for (int i = 0; i < n; i++) a[i] = i;
#pragma mc parallel for map(to : a[0 :]) // ERROR: the section needs a length
    for (int i = 0; i < n; i++) a[i] = i;
#pragma mc parallel for map(to : a[0 : -1]) // ERROR: cannot be negative
    for (int i = 0; i < n; i++) a[i] = i;
#pragma mc parallel for map(to : a[0 : n][0 : n]) // ERROR: 'a[0 : n]' is not an array or a pointer
    for (int i = 0; i < n; i++) a[i] = i;
#pragma mc parallel for map(to : a[0 : n].x) // ERROR: only another section can follow
    for (int i = 0; i < n; i++) a[i] = i;
#pragma mc atomic read write // ERROR: takes one of update, read, write and compare
    sum = a[0];
}
