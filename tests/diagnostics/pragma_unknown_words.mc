// A word that a pragma does not know is never ignored.
void fill(int *a, int n, int sum)
{
#pragma mc paralel for // ERROR: unknown directive 'paralel'; did you mean 'parallel'?
    for (int i = 0; i < n; i++) a[i] = i;
#pragma mc for // ERROR: expected 'parallel' before 'for'
    for (int i = 0; i < n; i++) a[i] = i;
#pragma mc parallel // ERROR: expected 'for' before the end of the pragma
    for (int i = 0; i < n; i++) a[i] = i;
#pragma mc parallel for schedule(static) // ERROR: unknown clause 'schedule'; use collapse, block,
    for (int i = 0; i < n; i++) a[i] = i;
#pragma mc parallel for device(cuda) // ERROR: unknown device 'cuda'; use any, cpu or gpu
    for (int i = 0; i < n; i++) a[i] = i;
#pragma mc parallel for reduction(/ : sum) // ERROR: unknown reduction operator '/'
    for (int i = 0; i < n; i++) a[i] = i;
#pragma mc parallel for map(form : a[0 : n]) // ERROR: did you mean 'from'?
    for (int i = 0; i < n; i++) a[i] = i;
#pragma mc atomic udpate // ERROR: did you mean 'update'?
    sum++;
}
