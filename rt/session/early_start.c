#include "rt/session/early_start.h"

#include <errno.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <time.h>

#include "rt/objects/registry.h"
#include "rt/process/process.h"
#include "rt/process/threads.h"
#include "rt/session/imports.h"
#include "rt/session/session.h"

/* A program that ends sooner, having printed its usage perhaps, never waits for the driver. */
enum { GRACE_NANOSECONDS = 3000000 };

enum { LARGE_DATA_BYTES = 8 << 20 };

extern const char mc_cuda_code_mark __attribute__((weak, visibility("hidden")));

static _Atomic enum { UNWANTED, POSSIBLE, RUNNING } state;
static atomic_bool has_reached_driver;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* Over changes of the state. */
static pthread_t thread;
static sem_t called_off;
static int device_index;

static bool could_notice(void)
{
    static const char *const of_anyone[] = {
        "daemon",   "forkpty",  "_Fork",     "clone",       "unshare", "setenv", "putenv",
        "unsetenv", "clearenv", "closefrom", "close_range", "chroot",  NULL};
    static const char *const of_libraries[] = {"fork", NULL};
    return mc_program_may_fork() || mc_is_imported(of_anyone, true) ||
           mc_is_imported(of_libraries, false);
}

static void *run(void *unused)
{
    struct timespec until;
    clock_gettime(CLOCK_REALTIME, &until);
    until.tv_sec += (until.tv_nsec + GRACE_NANOSECONDS) / 1000000000;
    until.tv_nsec = (until.tv_nsec + GRACE_NANOSECONDS) % 1000000000;
    if (sem_timedwait(&called_off, &until) == 0)
        return unused;
    has_reached_driver = true;
    mc_warm_cuda(device_index);
    return unused;
}

void mc_begin_early_start(void)
{
    if (state != POSSIBLE)
        return;
    int saved_errno = errno;
    pthread_mutex_lock(&lock);
    if (state == POSSIBLE) {
        sem_init(&called_off, false, 0);
        state = !could_notice() && mc_create_own_thread(&thread, run, NULL) ? RUNNING : UNWANTED;
    }
    pthread_mutex_unlock(&lock);
    errno = saved_errno;
}

void mc_expect_data(size_t bytes)
{
    if (bytes >= LARGE_DATA_BYTES)
        mc_begin_early_start();
}

void mc_consider_early_start(void)
{
    if (!&mc_cuda_code_mark || !mc_may_choose_cuda(&device_index))
        return;
    state = POSSIBLE;
    if (mc_device_is_requested())
        mc_begin_early_start();
    mc_expect_data(mc_static_bytes());
}

void mc_end_early_start(void)
{
    if (state == UNWANTED)
        return;
    pthread_mutex_lock(&lock);
    if (state == RUNNING) {
        sem_post(&called_off);
        mc_join_own_thread(thread);
    }
    state = UNWANTED;
    pthread_mutex_unlock(&lock);
}

bool mc_had_early_start(void)
{
    return has_reached_driver;
}

void mc_forget_early_start(void)
{
    state = UNWANTED;
}
