/* The runtime knows whether other threads may be running, even after one was cancelled in a join.
 */
#include "rt/process/threads.h"
#include "tests/unit/check.h"

static pthread_barrier_t barrier;

static bool others_run(void)
{
    mc_lock();
    bool answer = mc_other_threads_run();
    mc_unlock();
    return answer;
}

static void *wait_at_barrier(void *unused)
{
    pthread_barrier_wait(&barrier);
    return unused;
}

static void *join(void *thread)
{
    pthread_join(*(pthread_t *)thread, NULL);
    return NULL;
}

int main(void)
{
    pthread_t waiter, joiner;
    CHECK(!others_run());
    CHECK(pthread_barrier_init(&barrier, NULL, 2) == 0);
    CHECK(pthread_create(&waiter, NULL, wait_at_barrier, NULL) == 0);
    CHECK(pthread_create(&joiner, NULL, join, &waiter) == 0);
    CHECK(pthread_cancel(joiner) == 0 && pthread_join(joiner, NULL) == 0);
    CHECK(others_run());

    wait_at_barrier(NULL);
    CHECK(pthread_join(waiter, NULL) == 0);
    CHECK(!others_run());
}
