// A map clause's direction must agree with what the loop does.
void maps(int n, int *a, int *b)
{
#pragma mc parallel for map(to : a[0 : n], b[0 : n]) // NOTE: map(tofrom: b
    for (int i = 0; i < n; i++)
        b[i] = a[i]; // ERROR: 'b' is mapped 'to', but the loop writes it
#pragma mc parallel for map(from : b[0 : n])
    for (int i = 0; i < n; i++)
        b[i] += a[i]; // ERROR: 'b' is mapped 'from', but the loop reads what it held before
}
