// A thousand keys cannot all fall into different bins of sixteen, whatever they are.
void count(const int *keys, int *bins, char *seen)
{
#pragma mc parallel for
    for (int i = 0; i < 1000; i++)
        bins[keys[i] % 16]++; // ERROR: update the same element of 'bins'
#pragma mc parallel for
    for (int i = 0; i < 1000; i++)
        seen[keys[i] % 16] = 1;
}
