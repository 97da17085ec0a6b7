#include <omp.h>

extern int team_size;

void add_own_share(int n, long *values)
{
    for (int i = omp_get_thread_num(); i < n; i += team_size)
        values[i]++;
}
