// Code that depends on its threads stays with the host compiler's OpenMP. It sees what the device
// computed before it, and an orphaned loop serves both kinds of region.
// FLAGS: --from=openmp
// ENV: OMP_NUM_THREADS=3
// EXPLAIN: because it has a call of omp_get_thread_num
// EXPLAIN: because it has a use of the team's size
// EXPLAIN: because it has a critical section
// EXPLAIN: because it has the clause 'copyin'
// EXPLAIN: because it has a task
// EXPLAIN: because it has a user-defined reduction
// EXPLAIN: because it has the clause 'ordered'
// EXPLAIN: because it has memory that each thread allocates
// EXPLAIN: because it has a pointer to one thread's own 'row'
// EXPLAIN: if this depends on its threads: add_own_share
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 600 };
static long a[N], mine[2];
#pragma omp threadprivate(mine)
#pragma omp declare reduction(larger:long : omp_out = omp_in > omp_out ? omp_in : omp_out)

int team_size;
void add_own_share(int n, long *values);

static void add_index(void)
{
    // PROFILE: launches=10
#pragma omp for
    for (int i = 0; i < N; i++)
        a[i] += i;
}

static void shuffle(long *row)
{
#pragma omp for
    for (int i = 0; i < N; i++) {
        row[a[i] % N] = i;
        a[i] += row[a[i] % N];
    }
}

static void double_first(long *values)
{
    values[0] *= 2;
#pragma omp simd
    for (int i = 1; i < N; i++)
        values[i] += values[0] % 5;
}

/* Prints the array's sum, and then leaves it changed on the device. */
static void show(long extra)
{
    long sum = 0;
    for (int i = 0; i < N; i++)
        sum += a[i];
    printf("%ld %ld\n", sum, extra);
#pragma omp parallel
    add_index();
}

int main(void)
{
    long parts[4] = {0}, sum = 0;
    int size = 0;
    show(0);
#pragma omp parallel num_threads(4) default(none) shared(a, parts)
    {
        add_index();
        parts[omp_get_thread_num()] = a[omp_get_thread_num() + 1];
    }
    show(parts[0] + parts[3]);

#pragma omp parallel num_threads(4)
    {
#pragma omp single
        size = omp_get_num_threads();
        add_index();
    }
#pragma omp parallel num_threads(4) reduction(+ : size)
    {
        size++;
        add_index();
    }
    long sizes = 0;
#pragma omp parallel num_threads(4) reduction(+ : sizes)
    {
        add_index();
        sizes = size;
    }
    show(size == 8 && sizes == 32);

#pragma omp parallel
    {
        long part = 0;
#pragma omp for
        for (int i = 0; i < N; i++)
            part += a[i];
#pragma omp critical
        sum += part;
    }
    show(sum);

    mine[1] = 5;
#pragma omp parallel for copyin(mine)
    for (int i = 0; i < N; i++) {
        mine[0] = i;
        a[i] += mine[0] * mine[1];
    }
#pragma omp parallel
#pragma omp single
    for (int i = 0; i < N; i += 100)
#pragma omp task
        a[i] *= 2;
    show(0);

    sum = 0;
#pragma omp parallel for reduction(larger : sum)
    for (int i = 0; i < N; i++)
        sum = a[i] > sum ? a[i] : sum;
#pragma omp parallel for ordered
    for (int i = 1; i < N; i++)
#pragma omp ordered
        a[i] += a[i - 1] % 10;
    show(sum);

#pragma omp parallel
    {
        long *row = malloc(N * sizeof *row);
        shuffle(row);
        free(row);
    }
#pragma omp parallel
    {
        long row[N];
        shuffle(row);
    }
    show(0);

#pragma omp target parallel num_threads(2)
    if (omp_get_thread_num() == 0)
        double_first(a);
    show(0);

    team_size = 2;
#pragma omp parallel num_threads(2)
    add_own_share(N, a);
    show(0);
    show(0);
}
