extern int *current, limit;

int twice(int x)
{
    return 2 * x;
}

int element(const int *a, int i)
{
    return a[i];
}

void bump(int *place)
{
    ++*place;
}

void turn_to(int *a)
{
    current = a;
}

void lengthen(int n)
{
    limit = n;
}

void fill(int n, int *a, int value)
{
#pragma mc parallel for
    for (int i = 0; i < n; i++)
        a[i] = value + i;
}
