/* Threads that launch, guard, allocate and stream at once on the mock of the CUDA driver, which
 * starts in the background meanwhile. Then one thread is left, so that loops can be shared. */
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

#include "tests/unit/mock_loops.h"

MC_HAS_CUDA_CODE

enum { THREADS = 3, ROUNDS = 8, TINY = 200, RELAYED = 1 << 18, STREAMED = 9 << 17, ROWS = 8 };

static unsigned input[STREAMED];
MC_STATIC(input, MC_RESIDENT);

static void expect_mixed(unsigned *out, long n, unsigned factor)
{
    CHECK(MC_LOAD(out[n / 2]) == factor * (unsigned)(n / 2));
    for (long i = 0; i < n; i += 97)
        CHECK(MC_LOAD_OFTEN(out[i]) == factor * (unsigned)i);
}

static void use_block(long n)
{
    unsigned *out = malloc(n * sizeof *out);
    launch_mix(n, out, 1, input, 1, MC_EXACT);
    launch_mix(n, out, 1, out, 1, MC_EXACT);
    expect_mixed(out, n, 13);
    out = realloc(out, (n + TINY) * sizeof *out);
    MC_STORE(out[0]) = 0;
    launch_mix(n, out, 1, out, 1, 0);
    mc_wait();
    expect_mixed(out, n, 40);
    free(out);
}

static void use_local(void)
{
    unsigned local[TINY];
    MC_LOCAL(local, MC_RESIDENT);
    launch_mix(TINY, local, 1, input, 1, MC_EXACT);
    expect_mixed(local, TINY, 4);
}

static void use_rows(void)
{
    unsigned **rows = malloc(ROWS * sizeof *rows);
    for (int r = 0; r < ROWS; r++)
        MC_STORE(rows[r]) = calloc(TINY, sizeof **rows);
    launch_mix_rows(ROWS, rows, rows, TINY);
    for (int r = 0; r < ROWS; r++) {
        expect_mixed(MC_LOAD(rows[r]), TINY, 1);
        free(rows[r]);
    }
    free(rows);
}

/* The span that the first thread sends holds the others' columns. Nothing orders that after their
 * writes, since a relaxed counter does not. */
static void use_column(long column)
{
    static unsigned matrix[TINY][THREADS];
    static atomic_int ready;
    MC_STATIC(matrix, MC_RESIDENT);
    unsigned *out = malloc(TINY * sizeof *out);
    for (unsigned i = 0; i < TINY; i++)
        matrix[i][column] = i;
    atomic_fetch_add_explicit(&ready, 1, memory_order_relaxed);
    while (atomic_load_explicit(&ready, memory_order_relaxed) < THREADS)
        sched_yield();
    launch_mix(TINY, out, 1, &matrix[0][column], THREADS, MC_EXACT);
    expect_mixed(out, TINY, 4);
    free(out);
}

static void work(long first_round)
{
    for (long round = first_round, end = round + ROUNDS; round < end; round++) {
        use_block(round % ROUNDS == 5 ? STREAMED : round % 4 == 0 ? RELAYED : TINY);
        use_local();
        use_rows();
        if (round % 5 == 0)
            mc_read_all();
    }
}

static void *run_thread(void *number)
{
    use_column(mc_address(number));
    work(mc_address(number));
    return NULL;
}

int main(void)
{
    pthread_t threads[THREADS];
    for (unsigned i = 0; i < STREAMED; i++)
        input[i] = i;
    for (long t = 0; t < THREADS; t++)
        CHECK(pthread_create(&threads[t], NULL, run_thread, mc_pointer(t)) == 0);
    for (long t = 0; t < THREADS; t++)
        CHECK(pthread_join(threads[t], NULL) == 0);
    work(0);
}
