static inline int advance(int *data, int n)
{
#pragma mc parallel for
    for (int i = 0; i < n; i++)
        data[i] += i + __LINE__;
    return data[n - 1];
}
