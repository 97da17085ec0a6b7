#include "rt/signals.h"

#include <pthread.h>

void mc_save_signals(struct mc_signals *saved)
{
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS};
    sigset_t blocked;
    sigfillset(&blocked);
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
        sigdelset(&blocked, faults[i]);
    pthread_sigmask(SIG_BLOCK, &blocked, &saved->mask);
    sigaltstack(NULL, &saved->stack);
    for (int number = 1; number < MC_STANDARD_SIGNALS; number++)
        sigaction(number, NULL, &saved->actions[number]);
}

void mc_restore_signals(const struct mc_signals *saved)
{
    /* A driver for CPUs needs its SIGFPE handler, as a kernel may divide by zero without a trap. */
    for (int number = 1; number < MC_STANDARD_SIGNALS; number++) {
        struct sigaction now;
        sigaction(number, NULL, &now);
        if (number != SIGFPE && now.sa_handler != saved->actions[number].sa_handler)
            sigaction(number, &saved->actions[number], NULL);
    }
    sigaltstack(&saved->stack, NULL);
    pthread_sigmask(SIG_SETMASK, &saved->mask, NULL);
}
