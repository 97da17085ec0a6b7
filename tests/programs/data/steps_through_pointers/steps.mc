void add_index(int n, int *u)
{
#pragma mc parallel for
    for (int i = 0; i < n; i++)
        u[i] += i;
}
