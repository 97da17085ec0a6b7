/* The program's signal handlers run through a relay.
 *
 * A handler that calls `exit`, or saves the grid, needs the runtime. So a signal that interrupts
 * the runtime waits until that is done, and then the handler's own guards run. The signals of
 * faults cannot wait, and are left alone. */
#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "rt/support/base.h"

int __real_sigaction(int number, const struct sigaction *action, struct sigaction *old);
sighandler_t __real___sysv_signal(int number, sighandler_t handler);

static struct sigaction actions[NSIG]; /* As the program gave them. */

static void relay(int number, siginfo_t *info, void *context);

static bool is_relay(sighandler_t handler)
{
    return (mc_function)handler == (mc_function)relay;
}

static void install_relay(int number)
{
    struct sigaction action = actions[number];
    action.sa_sigaction = relay;
    action.sa_flags |= SA_SIGINFO;
    __real_sigaction(number, &action, NULL);
}

/* Sends the signal again, blocked until mc_unlock. */
static void postpone(int number, siginfo_t *info, ucontext_t *context)
{
    int saved_errno = errno;
    sigset_t just_this;
    sigemptyset(&just_this);
    sigaddset(&just_this, number);
    pthread_sigmask(SIG_BLOCK, &just_this, NULL);
    sigaddset(&context->uc_sigmask, number);
    mc_unblock_at_unlock(number);
    if (actions[number].sa_flags & SA_RESETHAND)
        install_relay(number);
    syscall(SYS_rt_tgsigqueueinfo, getpid(), gettid(), number, info);
    errno = saved_errno;
}

/* A library may have saved the relay with `signal`, and put it back without SA_SIGINFO. */
static bool has_context(int number)
{
    struct sigaction action;
    return __real_sigaction(number, NULL, &action) == 0 && (action.sa_flags & SA_SIGINFO);
}

static void relay(int number, siginfo_t *info, void *context)
{
    if (mc_is_inside_lock() && has_context(number)) {
        postpone(number, info, context);
        return;
    }
    /* Copies are not safe in every handler, so only one that is known to need them gets them. */
    mc_function handler = (mc_function)actions[number].sa_handler;
    if (mc_find_manner(handler) & (MC_TOUCHES_DATA | MC_MAY_LAUNCH))
        handler = mc_find_entry(handler, MC_MAY_LAUNCH);
    if (actions[number].sa_flags & SA_SIGINFO)
        ((void (*)(int, siginfo_t *, void *))handler)(number, info, context);
    else
        ((sighandler_t)handler)(number);
}

static bool is_fault(int number)
{
    return number == SIGSEGV || number == SIGBUS || number == SIGFPE || number == SIGILL ||
           number == SIGTRAP || number == SIGSYS || number == SIGABRT;
}

/* Puts the relay in front of the handler that has just been installed. */
static void adopt(int number)
{
    struct sigaction action;
    if (is_fault(number) || __real_sigaction(number, NULL, &action) != 0 ||
        action.sa_handler == SIG_DFL || action.sa_handler == SIG_IGN || is_relay(action.sa_handler))
        return;
    actions[number] = action;
    install_relay(number);
}

int __wrap_sigaction(int number, const struct sigaction *action, struct sigaction *old)
{
    if (__real_sigaction(number, action, old) != 0)
        return -1;
    if (old && is_relay(old->sa_handler))
        *old = actions[number];
    if (action)
        adopt(number);
    return 0;
}

static sighandler_t after_signal(int number, sighandler_t old)
{
    if (is_relay(old))
        old = actions[number].sa_handler;
    if (old != SIG_ERR)
        adopt(number);
    return old;
}

sighandler_t mc_signal(int number, sighandler_t handler)
{
    return after_signal(number, signal(number, handler));
}

/* This is `signal` under a strict -std. */
sighandler_t __wrap___sysv_signal(int number, sighandler_t handler)
{
    return after_signal(number, __real___sysv_signal(number, handler));
}
