// Every construct and clause of OpenACC is accepted, and the loops run on the device.
// FLAGS: --from=openacc -Wall -Werror -Wno-unknown-pragmas
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#ifdef _OPENACC
#include <openacc.h>
#else
#define acc_malloc malloc
#define acc_free free
#define acc_memcpy_to_device memcpy
#define acc_init(type)
#define acc_init_device(number, type)
#define acc_memcpy_d2d(to, from, bytes, to_device, from_device) memcpy(to, from, bytes)
#define acc_update_self(data, bytes)
#endif

#define ACC(words) _Pragma(#words)
enum { N = 40 };
static int grid[N][N], bins[8], scale = 3;
#pragma acc declare copyin(scale) create(grid)

#pragma acc routine vector
static int row_sum(const int *row)
{
    int sum = 0;
#pragma acc loop vector reduction(+ : sum)
    for (int j = 0; j < N; j++)
        sum += row[j];
    return sum;
}

int main(int argc, char **argv)
{
    int n = N, i, j, total = 0, best = 0, next = 0, work[N];
    int *a = malloc(n * sizeof *a), *b = acc_malloc(n * sizeof *b), *order = malloc(n * sizeof *a);
    acc_init(acc_device_default);
    acc_init_device(0, acc_device_default);
    for (i = 0; i < n; i++)
        order[i] = i * 7 % n;
    acc_memcpy_to_device(a, order, n * sizeof *a);
    acc_memcpy_d2d(b, a, n * sizeof *b, 0, 0);
#pragma acc enter data create(a[:n]) async(1)
#pragma acc wait(1)
    // The directions are wrong, and so is the length of `a`, which only `order` subscripts.
#pragma acc data copyin(a[0:2], grid[0:N][0:N]) copyout(order[0:n]) deviceptr(b)
    {
        // PROFILE: launches=1
#pragma acc parallel loop gang vector vector_length(64) default(present) if(argc > 0)
        for (i = 0; i < n; i++)
            a[order[i]] = b[i] * scale + i;
        ACC(acc parallel loop tile(8, *) device_type(nvidia) num_gangs(4) async)
        for (i = 0; i < n; i++)
            for (j = 0; j < n; j++) {
#pragma acc cache(a[j:1])
                grid[i][j] = a[i] - a[j] / 2;
            }
#pragma acc update self(a[0:n]) if_present
        acc_update_self(a, n * sizeof *a);
        if (argv)
#pragma acc parallel reduction(+ : total) firstprivate(n) num_workers[0](2)
#pragma acc loop gang(static : 2) private(work[0:N])
            for (i = 0; i < n; i++) {
#pragma acc loop worker
                for (j = 0; j < n; j++)
                    work[j] = grid[j][i];
#pragma acc loop seq
                for (j = 1; j < n; j++)
                    work[j] += work[j - 1] % 5;
                total += work[n - 1] + row_sum(grid[i]);
            }
        else
            total = -1;
#pragma acc parallel loop private(b[0:n])
        for (i = 0; i < n; i++) {
            for (j = 0; j < n; j++)
                b[j] = grid[i][j];
            a[i] += b[order[i]];
        }
#pragma acc host_data use_device(a)
        a[1]++;
        // PROFILE: launches=1
#pragma acc kernels loop independent collapse(force : 2) reduction(max : best)
        for (i = 0; i < n; i++)
            for (j = 0; j < n; j++) {
                int ticket;
#pragma acc atomic update
                bins[grid[i][j] & 7] += a[i];
#pragma acc atomic capture
                ticket = next++;
                best = ticket > best ? ticket : best;
            }
#pragma acc serial loop
        for (i = 1; i < n; i++)
            a[i] += a[i - 1];
    }
#pragma acc exit data delete(a[:n]) finalize
    printf("%d %d %d %d %d %d\n", total, best, bins[3], a[n - 1], i, j);
    acc_free(b);
}
