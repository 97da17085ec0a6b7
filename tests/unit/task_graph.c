/* A task waits for those that it depends on, and for no others. The mock runs a kernel only when
 * the host waits for it, so the count of kernels that have run shows what was waited for. */
#include "tests/unit/mock_loops.h"

enum { N = 1000, LARGE = 1 << 19 };

static unsigned *ones(long count)
{
    unsigned *data = malloc(count * sizeof *data);
    CHECK(data);
    for (long i = 0; i < count; i++)
        data[i] = 1;
    return data;
}

static void step(long n, unsigned *out, const unsigned *in)
{
    CHECK(launch_mix(n, out, 1, in, 1, MC_EXACT));
}

/* How many kernels must run before the host can read the first element, which it checks. */
static long runs_to_read(const unsigned *data, unsigned wanted)
{
    long before = mock_runs;
    mc_read(data, sizeof *data);
    CHECK(*data == wanted);
    return mock_runs - before;
}

static void independent_loops_share_an_input(long n)
{
    unsigned *in = ones(n), *a = ones(n), *b = ones(n), *c = ones(n), *d = ones(n);
    step(n, a, in);
    step(n, b, in);
    step(n, c, a);
    step(n, d, in);
    CHECK(runs_to_read(b, 3) == 1);
    CHECK(runs_to_read(a, 3) == 1); /* Though the loop that reads it is already behind it. */
    CHECK(runs_to_read(d, 3) == 1);
    CHECK(runs_to_read(c, 9) == 1);
}

static void halves_of_an_array_are_apart(void)
{
    unsigned *data = ones(2 * N);
    step(N, data, data);
    step(N, data + N, data + N);
    CHECK(runs_to_read(data + N + N / 2, 3 + N / 2) == 1);
    CHECK(runs_to_read(data, 3) == 1);
}

static void a_write_waits_for_readers(void)
{
    unsigned *in = ones(N), *a = ones(N), *b = ones(N), *other = ones(N);
    step(N, a, in);
    step(N, b, in);
    step(N, in, other);
    CHECK(runs_to_read(in, 3) == 3);
    CHECK(runs_to_read(a, 3) == 0 && runs_to_read(b, 3) == 0);
}

static void a_reused_buffer_waits_for_its_last_reader(void)
{
    unsigned *in = ones(LARGE / 2), *a = ones(LARGE / 2), *b = ones(N);
    step(LARGE / 2, a, in);
    free(in);
    in = ones(LARGE / 2);
    in[0] = 2;
    step(LARGE / 2, in, in);
    step(N, b, in);
    CHECK(runs_to_read(b, 18) == 3 && runs_to_read(a, 3) == 0);
}

/* More than the pinned memory for small uploads holds. */
static void the_host_may_change_what_it_has_sent(void)
{
    enum { TURNS = 3000 };
    unsigned *in = ones(N), *out = ones(TURNS * N);
    for (long turn = 0; turn < TURNS; turn++) {
        mc_write(in, N * sizeof *in);
        in[0] = turn;
        step(N, out + turn * N, in);
    }
    mc_read_all();
    for (long turn = 0; turn < TURNS; turn++)
        CHECK(out[turn * N] == 3 * turn);
}

static void brief_loops_keep_to_one_queue(void)
{
    unsigned *a = ones(N), *b = ones(N);
    mock_operations = 1;
    step(N, a, a);
    step(N, b, b);
    CHECK(runs_to_read(b, 3) == 2);
}

int main(void)
{
    use_mock_device();
    independent_loops_share_an_input(N);
    independent_loops_share_an_input(LARGE);
    halves_of_an_array_are_apart();
    a_write_waits_for_readers();
    a_reused_buffer_waits_for_its_last_reader();
    the_host_may_change_what_it_has_sent();
    brief_loops_keep_to_one_queue();
}
