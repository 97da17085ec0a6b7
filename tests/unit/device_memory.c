/* Data moves as little as it must, and a device that is too small costs time but no result. */
#include <sys/mman.h>

#include "tests/unit/mock_loops.h"

enum { N = 1 << 20, BYTES = 4 * N, SIDE = 1 << 10 };

static struct mc_traffic before;

static unsigned *zeros(long count)
{
    unsigned *data = calloc(count, sizeof *data);
    CHECK(data);
    return data;
}

/* Whether the bytes that moved since the last call are within these. */
static bool moved_at_most(long to_device, long to_host)
{
    bool is_within = mc_traffic.to_device_bytes - before.to_device_bytes <= to_device &&
                     mc_traffic.to_host_bytes - before.to_host_bytes <= to_host;
    before = mc_traffic;
    return is_within;
}

static void check_lean_copies(void)
{
    unsigned *in = zeros(N), *out = zeros(N);
    for (int i = 0; i < 3; i++)
        CHECK(launch_mix(N, out, 1, in, 1, MC_EXACT));
    CHECK(moved_at_most(BYTES, 0));
    CHECK(MC_LOAD(out[N / 2]) == N / 2 && moved_at_most(0, 256));

    mc_write_box(out + 5, 4, 4 * SIDE, SIDE);
    for (int i = 0; i < SIDE; i++)
        out[5 + i * SIDE] = 0;
    CHECK(launch_mix(N, in, 1, out, 1, MC_EXACT) && moved_at_most(4 * SIDE, 4 * SIDE));
    for (unsigned i = 0; i < N; i++)
        CHECK(MC_LOAD(in[i]) == (i % SIDE == 5 ? i : 4 * i));
    CHECK(moved_at_most(0, BYTES));
    free(in);
    free(out);
    CHECK(moved_at_most(0, 0) && !mc_device_has_copy);
}

static void check_rows_stay(void)
{
    unsigned **tables[2] = {malloc(SIDE * sizeof(void *)), malloc(SIDE * sizeof(void *))};
    for (int i = 0; i < 2 * SIDE; i++)
        tables[i % 2][i / 2] = zeros(10);
    for (int step = 0; step < 6; step++) {
        CHECK(launch_mix_rows(SIDE, tables[step % 2], tables[!(step % 2)], 10));
        CHECK(moved_at_most(step ? 0 : 2 * SIDE * (48 + 16), 0));
    }
    for (int i = 0; i < SIDE; i++)
        CHECK(MC_LOAD(tables[1][i][1]) == 364);
    for (int i = 0; i < 2 * SIDE; i++)
        free(tables[i % 2][i / 2]);
    free(tables[0]);
    free(tables[1]);
}

static void check_eviction(void)
{
    enum { ARRAYS = MOCK_MEMORY_BYTES / BYTES + 3 };
    unsigned *arrays[ARRAYS];
    for (int i = 0; i < ARRAYS; i++) {
        arrays[i] = zeros(N);
        CHECK(launch_mix(N, arrays[i], 1, arrays[0], 1, MC_EXACT));
    }
    before = mc_traffic;
    CHECK(launch_mix(N, arrays[ARRAYS - 1], 1, arrays[0], 1, MC_EXACT) && moved_at_most(0, 0));
    for (int i = 1; i < ARRAYS; i++) {
        CHECK(MC_LOAD(arrays[i][7]) == 28);
        free(arrays[i]);
    }
    free(arrays[0]);
}

static void check_huge_mapping(void)
{
    enum { PARTS = 16 };
    unsigned *huge = mmap(NULL, 1L << 32, PROT_READ | PROT_WRITE,
                          MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    CHECK(huge != MAP_FAILED);
    for (long part = 0; part < PARTS; part++)
        CHECK(launch_mix(N, huge + part * N, 1, huge + part * N, 1, MC_EXACT));
    CHECK(launch_mix(PARTS * N, huge, 1, huge, 1, MC_EXACT));
    CHECK(launch_mix(N, huge, 1, huge, 1, MC_EXACT));
    CHECK(munmap(huge, BYTES / 2) == 0);
    CHECK(MC_LOAD(huge[N - 1]) == 13 * (N - 1));
    for (long part = 1; part < PARTS; part++)
        CHECK(MC_LOAD(huge[part * N + 1]) == part * N + 4);
}

int main(void)
{
    use_mock_device();
    check_lean_copies();
    check_rows_stay();
    check_eviction();
    check_huge_mapping();
    return 0;
}
