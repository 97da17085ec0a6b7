#include "rt/share/deputy.h"

#include <errno.h>
#include <semaphore.h>

#include "rt/data/mirror.h"
#include "rt/process/threads.h"

static struct {
    sem_t given, done;
    void (*task)(void *);
    void *argument;
} deputy;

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
    mc_become_deputy();
    for (;;) {
        take(&deputy.given);
        mc_lock();
        deputy.task(deputy.argument);
        mc_settle_and_unlock();
        sem_post(&deputy.done);
    }
    return unused;
}

void mc_depute(void (*task)(void *), void *argument)
{
    if (!deputy.task) {
        sem_init(&deputy.given, false, 0);
        sem_init(&deputy.done, false, 0);
        pthread_t thread;
        if (!mc_create_own_thread(&thread, serve, NULL))
            mc_fail("cannot start a thread to share this loop with the CPU");
    }
    deputy.task = task;
    deputy.argument = argument;
    sem_post(&deputy.given);
}

void mc_await_deputy(void)
{
    take(&deputy.done);
}
