/* Drivers shut down in exit handlers of their own, which they register late, so that they run
 * before most of the program's. But glibc runs the destructors of thread-local variables before any
 * exit handler. One of those runs the program's handlers early, while the device still works. */
#include "rt/process/process.h"

#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

#include "rt/check/check.h"
#include "rt/data/eviction.h"
#include "rt/data/mirror.h"
#include "rt/keep/holds.h"
#include "rt/objects/locals.h"
#include "rt/objects/unseen_frees.h"
#include "rt/process/threads.h"
#include "rt/profile/profile.h"
#include "rt/profile/trace.h"
#include "rt/queues/pins.h"
#include "rt/session/early_start.h"
#include "rt/session/session.h"

typedef void (*exit_handler)(void);

pid_t __real_fork(void);
_Noreturn void __real_exit(int status);
int __real_on_exit(void (*handler)(int, void *), void *argument);
int __cxa_atexit(exit_handler handler, void *argument, void *library);
int __cxa_thread_atexit_impl(void (*destructor)(void *), void *argument, void *library);

extern void *__dso_handle __attribute__((visibility("hidden")));
extern const exit_handler __fini_array_start[] __attribute__((weak, visibility("hidden")));
extern const exit_handler __fini_array_end[] __attribute__((weak, visibility("hidden")));
extern const struct mc_static __start_mc_statics[] __attribute__((weak, visibility("hidden")));
extern const struct mc_static __stop_mc_statics[] __attribute__((weak, visibility("hidden")));

static bool may_fork, has_launched, is_forked, has_ended;
static MC_LIST(exit_handler) handlers;
static bool uses_on_exit; /* Such handlers need the exit status, so they cannot run early. */

/* What atexit does. That is in a static part of glibc, which lld leaves out once it is wrapped. */
static int run_at_exit(exit_handler handler)
{
    return __cxa_atexit(handler, NULL, __dso_handle);
}

/* ---- Forks. Drivers fork too, on threads that we may be waiting for, so the handlers that run at
 * every fork never take the runtime lock. */

static pid_t fork_with_data_home(void)
{
    mc_read_all();
    mc_lock();
    mc_unpin(MC_EVERYWHERE); /* A write after the fork may give the parent a new page. */
    mc_unlock();
    return __real_fork();
}

/* libmc imports `fork` itself, so the imports do not tell whether the program names it. But the
 * loader asks what an indirect function stands for only if something refers to it. It asks before a
 * sanitizer has started. */
__attribute__((used, no_sanitize("address", "thread"))) static pid_t (*resolve_fork(void))(void)
{
    may_fork = true;
    return fork_with_data_home;
}

/* Each library keeps to its own: the loader cannot give it the executable's. */
pid_t __wrap_fork(void) __attribute__((ifunc("resolve_fork"), visibility("hidden")));

bool mc_program_may_fork(void)
{
    return may_fork;
}

static void start_child(void)
{
    mc_unlock_objects();
    mc_reset_lock();
    mc_forget_other_threads();
    mc_note_lost_holds();
    mc_abandon_mirrors();
    mc_start_threads();
    mc_forget_early_start();
    is_forked = has_launched || mc_had_early_start();
}

bool mc_is_forked(void)
{
    return is_forked;
}

/* ---- The end */

const char *mc_why_device_is_gone(void)
{
    if (is_forked)
        return "a forked child cannot use its parent's device";
    return has_ended ? "the device has shut down at exit" : NULL;
}

void mc_exiting(void)
{
    /* The C library's start-up code has one destructor of its own. */
    bool has_destructors = __fini_array_end - __fini_array_start > 1;
    if (has_destructors || uses_on_exit || mc_foreign_code_has_run())
        mc_hand_over();
}

/* Runs the latest of the program's exit handlers that has not yet run. */
static bool ran_a_handler(void)
{
    mc_lock();
    exit_handler handler = handlers.count > 0 ? handlers.items[--handlers.count] : NULL;
    mc_unlock();
    if (handler) {
        mc_exiting();
        handler();
    }
    return handler;
}

static void run_a_handler(void)
{
    ran_a_handler();
}

/* Data that nothing can read any more stays where it is. */
static void leave_device(void)
{
    mc_exiting();
    mc_lock();
    mc_end_early_start();
    if (mc_has_accelerator() && !mc_why_device_is_gone()) {
        mc_abandon_holds();
        if (handlers.count > 0 || mc_other_threads_run())
            mc_evict(MC_EVERYWHERE);
        mc_wait_for_devices();
        mc_end_timing();
        mc_read_intervals();
        mc_abandon_mirrors();
    }
    has_ended = true;
    mc_unlock();
}

static void end_early(void *unused)
{
    (void)unused;
    while (!uses_on_exit && ran_a_handler())
        continue;
    leave_device();
}

void __wrap_exit(int status)
{
    end_early(NULL);
    __real_exit(status);
}

int __wrap_atexit(exit_handler handler)
{
    mc_lock();
    MC_PUSH(handlers, handler);
    mc_unlock();
    return run_at_exit(run_a_handler);
}

int __wrap_on_exit(void (*handler)(int, void *), void *argument)
{
    uses_on_exit = true;
    return __real_on_exit(handler, argument);
}

static void watch_main_thread(void)
{
    if (gettid() == getpid())
        __cxa_thread_atexit_impl(end_early, NULL, &__dso_handle);
}

void mc_loop_started(void)
{
    static bool watches_exit;
    static _Thread_local bool has_used_driver;
    has_launched = true;
    /* Destructors run newest first, and ours must precede those of the driver's own variables. */
    if (mc_has_accelerator() && !has_used_driver) {
        has_used_driver = true;
        watch_main_thread();
    }
    /* For an exit that neither route above sees: the last thread ends, or a library calls it. */
    if (mc_has_accelerator() && !watches_exit)
        watches_exit = run_at_exit(leave_device) == 0;
}

static void write_reports(void)
{
    /* An idle library must not write over the reports of another that has its own runtime. */
    if (is_forked || (mc_is_in_library() && !has_launched))
        return;
    mc_write_trace();
    mc_write_profile();
    mc_sum_up_checks();
}

/* Each shared library has a copy of libmc, but the dynamic linker binds all that it links together
 * to the first copy. So their constructors all call this one function. */
void mc_start_process(void)
{
    static bool has_started;
    if (has_started)
        return;
    has_started = true;
    mc_start_verifying_blocks();
    mc_start_threads();
    mc_start_profile();
    mc_start_trace();
    mc_start_checking();
    run_at_exit(write_reports);
    pthread_atfork(mc_lock_objects, mc_unlock_objects, start_child);
    watch_main_thread();
    mc_consider_early_start();
}

/* Before the program's constructors, so that reports are written after all of its handlers. */
__attribute__((constructor(101))) static void start_copy(void)
{
    mc_add_statics(__start_mc_statics, __stop_mc_statics);
    mc_start_process();
}
