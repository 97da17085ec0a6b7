#include "rt/process/threads.h"

#include <pthread.h>
#include <stdlib.h>
#include <threads.h>
#include <unistd.h>

#include "rt/mc_mpi.h"
#include "rt/process/saved_state.h"
#include "rt/session/early_start.h"
#include "rt/session/session.h"

int __real_pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                          void *argument);
int __real_pthread_join(pthread_t thread, void **result);
int __real_thrd_create(thrd_t *thread, thrd_start_t run, void *argument);
int __real_thrd_join(thrd_t thread, int *result);

struct start {
    void *(*posix)(void *);
    thrd_start_t standard;
    void *argument;
};

static pthread_t first_thread;
static pthread_key_t thread_end;
static long living;  /* Threads that have not ended. */
static long joining; /* Those of them that are waiting for another to end. */
static bool saw_threads;

static __thread bool is_worker, starts_library;

/* A thread's own guards come after the change, and so see all that was decided before it. */
static long count(long *counter, int change)
{
    mc_lock();
    long now = *counter += change;
    saw_threads = true;
    mc_unlock();
    return now;
}

/* A process ends with its last thread, but a driver's threads never end. */
static void end_thread(void *unused)
{
    (void)unused;
    if (count(&living, -1) > 0)
        return;
    mc_lock();
    mc_end_early_start();
    mc_unlock();
    if (mc_has_accelerator() || mc_had_early_start())
        exit(0);
}

static void create_key(void)
{
    pthread_key_create(&thread_end, end_thread);
}

static void watch_for_end(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, create_key);
    pthread_setspecific(thread_end, &thread_end);
}

void mc_start_threads(void)
{
    first_thread = pthread_self();
    living = 1;
    joining = 0;
    /* A library that holds libmc may be loaded by any thread, whose end means nothing. */
    if (gettid() == getpid())
        watch_for_end();
}

bool mc_other_threads_run(void)
{
    /* A library may have made this thread, and any number of others. */
    return living - joining > 1 ||
           (!saw_threads && !is_worker && !pthread_equal(pthread_self(), first_thread));
}

void mc_mark_thread_as_worker(void)
{
    is_worker = true;
}

void mc_library_starts(void)
{
    starts_library = true;
}

void mc_library_has_started(void)
{
    starts_library = false;
}

bool mc_create_own_thread(pthread_t *thread, void *(*run)(void *), void *argument)
{
    sigset_t mask;
    mc_block_signals(&mask);
    int error = __real_pthread_create(thread, NULL, run, argument);
    pthread_sigmask(SIG_SETMASK, &mask, NULL);
    return !error;
}

void mc_join_own_thread(pthread_t thread)
{
    __real_pthread_join(thread, NULL);
}

static struct start *announce(struct start start)
{
    struct start *copy = mc_allocate(sizeof *copy);
    *copy = start;
    count(&living, 1);
    return copy;
}

static void retract(struct start *start)
{
    mc_free(start);
    count(&living, -1);
}

static struct start begin(void *announced)
{
    struct start start = *(struct start *)announced;
    mc_free(announced);
    watch_for_end();
    return start;
}

static void *run_posix(void *announced)
{
    struct start start = begin(announced);
    return start.posix(start.argument);
}

static int run_standard(void *announced)
{
    struct start start = begin(announced);
    return start.standard(start.argument);
}

int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                          void *argument)
{
    if (starts_library)
        return __real_pthread_create(thread, attributes, run, argument);
    struct start *start = announce((struct start){.posix = run, .argument = argument});
    int error = __real_pthread_create(thread, attributes, run_posix, start);
    if (error)
        retract(start);
    return error;
}

int __wrap_thrd_create(thrd_t *thread, thrd_start_t run, void *argument)
{
    struct start *start = announce((struct start){.standard = run, .argument = argument});
    int status = __real_thrd_create(thread, run_standard, start);
    if (status != thrd_success)
        retract(start);
    return status;
}

/* A thread may be cancelled while it waits, so this runs as a cleanup handler. */
static void stop_joining(void *unused)
{
    (void)unused;
    count(&joining, -1);
}

int __wrap_pthread_join(pthread_t thread, void **result)
{
    int error;
    count(&joining, 1);
    pthread_cleanup_push(stop_joining, NULL);
    error = __real_pthread_join(thread, result);
    pthread_cleanup_pop(true);
    return error;
}

int __wrap_thrd_join(thrd_t thread, int *result)
{
    int status;
    count(&joining, 1);
    pthread_cleanup_push(stop_joining, NULL);
    status = __real_thrd_join(thread, result);
    pthread_cleanup_pop(true);
    return status;
}
