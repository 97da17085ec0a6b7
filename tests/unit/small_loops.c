/* With MC_DEVICE unset, a small loop runs where its data is until it has earned a move. */
#include <dlfcn.h>
#include <omp.h>

#include "tests/unit/mock_loops.h"

enum { TINY = 100, SMALL = 1000, LARGE = 1000000 };

static bool runs_on_device(long n, double operations, unsigned *data)
{
    mock_operations = operations;
    return launch_mix(n, data, 1, data, 1, MC_EXACT);
}

static long runs_before_moving(double operations, unsigned *data)
{
    long runs = 0;
    while (!runs_on_device(SMALL, operations, data))
        CHECK(++runs < 100000);
    return runs;
}

int main(void)
{
    unsigned *a = calloc(SMALL, sizeof *a), *b = calloc(SMALL, sizeof *b);
    omp_set_num_threads(4);
    for (int run = 0; run < 100000; run++)
        CHECK(!runs_on_device(TINY, 5, a));
    CHECK(!runs_on_device(0, 0, a));
    CHECK(!dlopen("libcuda.so.1", RTLD_NOW | RTLD_NOLOAD));

    /* The first move pays for the device's start, and a later one only for its copies. */
    CHECK(runs_before_moving(500, a) > 1000);
    long runs = runs_before_moving(200, b);
    CHECK(runs > 0 && runs < 10);

    CHECK(runs_on_device(TINY, 5, a));
    mc_read(a, SMALL * sizeof *a);
    CHECK(!runs_on_device(TINY, 5, a));

    /* A few scattered writes on the host would make the device's whole copy stale. */
    unsigned *large = calloc(LARGE, sizeof *large), *result = calloc(LARGE, sizeof *result);
    CHECK(launch_mix(LARGE, result, 1, large, 1, MC_EXACT));
    CHECK(launch_mix(TINY, large, 1, a, 1, MC_UNBOUNDED));
    mc_read_all();

    CHECK(runs_on_device(TINY, 1e6, a)); /* Few iterations, but long ones. */
    mc_read(a, SMALL * sizeof *a);
    CHECK(runs_on_device(TINY, 0, a)); /* Nothing bounds them. */
}
