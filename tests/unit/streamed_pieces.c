/* Loops that are larger than the mock's memory. Its streams run as far out of order as events
 * allow, so a piece that does not wait for its upload, or for a slot's last user, gives a wrong
 * result. */
#include "tests/unit/mock_loops.h"

enum { N = MOCK_MEMORY_BYTES / 4, BYTES = 4 * N, SMALL = 1 << 18 };

static unsigned *sevens(long count)
{
    unsigned *data = malloc(count * sizeof *data);
    CHECK(data);
    for (long i = 0; i < count; i++)
        data[i] = 7 * i;
    return data;
}

static void each_byte_crosses_once(void)
{
    unsigned *in = sevens(N), *out = sevens(N);
    struct mc_traffic before = mc_traffic;
    long runs = mock_runs;
    CHECK(launch_mix(N, out, 1, in, 1, MC_EXACT) && mock_runs > runs + 2);
    CHECK(mc_traffic.to_device_bytes - before.to_device_bytes == BYTES);
    CHECK(mc_traffic.to_host_bytes - before.to_host_bytes == BYTES);
    for (unsigned i = 0; i < N; i++)
        CHECK(out[i] == 22 * i);

    CHECK(launch_mix(N, out, 1, out, 1, MC_EXACT));
    CHECK(launch_mix(N / 2, out, 2, in + N - 1, -1, 0));
    for (unsigned i = 0; i < N; i++)
        CHECK(out[i] == (i % 2 ? 67 * i : 21 * (N - 1 - i / 2) + i / 2));
    free(in);
    free(out);
}

/* Of what other loops have left, only the oldest must make way, and it comes home. */
static void others_go_oldest_first(void)
{
    unsigned *old = sevens(N * 7 / 8), *recent = sevens(SMALL), *large = sevens(2 * N);
    CHECK(launch_mix(N * 7 / 8, old, 1, old, 1, MC_EXACT));
    CHECK(launch_mix(SMALL, recent, 1, recent, 1, MC_EXACT));
    CHECK(launch_mix(2 * N, large, 1, large, 1, MC_EXACT));
    CHECK(old[5] == 22 * 5 && recent[5] == 7 * 5);
    CHECK(MC_LOAD(recent[5]) == 22 * 5);
    free(old);
    free(recent);
    free(large);
}

static void what_cannot_be_cut_is_left_to_the_host(void)
{
    unsigned *in = sevens(N), *out = sevens(N);
    CHECK(!launch_mix(N, out, 1, in, 1, MC_UNBOUNDED) && out[N - 1] == 22U * (N - 1));
    free(in);
    free(out);
}

int main(void)
{
    use_mock_device();
    each_byte_crosses_once();
    others_go_oldest_first();
    what_cannot_be_cut_is_left_to_the_host();
}
