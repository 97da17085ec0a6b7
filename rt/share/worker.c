#include "rt/share/worker.h"

#include <errno.h>
#include <semaphore.h>

#include "rt/data/mirror.h"
#include "rt/process/threads.h"

static struct {
    sem_t given, done;
    void (*task)(void *);
    void *argument;
} worker;

/* The program's signal handlers may interrupt the wait. */
static void take(sem_t *semaphore)
{
    int saved_errno = errno;
    while (sem_wait(semaphore) != 0)
        continue;
    errno = saved_errno;
}

static void *serve(void *unused)
{
    mc_mark_thread_as_worker();
    for (;;) {
        take(&worker.given);
        mc_lock();
        worker.task(worker.argument);
        mc_settle_and_unlock();
        sem_post(&worker.done);
    }
    return unused;
}

void mc_start_worker(void (*task)(void *), void *argument)
{
    if (!worker.task) {
        sem_init(&worker.given, false, 0);
        sem_init(&worker.done, false, 0);
        pthread_t thread;
        if (!mc_create_own_thread(&thread, serve, NULL))
            mc_fail("cannot start a thread to share this loop with the CPU");
    }
    worker.task = task;
    worker.argument = argument;
    sem_post(&worker.given);
}

void mc_await_worker(void)
{
    take(&worker.done);
}
