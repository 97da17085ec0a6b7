#include "rt/process/saved_state.h"

#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>

#include "rt/process/threads.h"

void mc_block_signals(sigset_t *old_mask)
{
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGSYS};
    sigset_t blocked;
    sigfillset(&blocked);
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
        sigdelset(&blocked, faults[i]);
    pthread_sigmask(SIG_BLOCK, &blocked, old_mask);
}

void mc_save_process_state(struct mc_saved_state *saved)
{
    mc_block_signals(&saved->mask);
    sigaltstack(NULL, &saved->stack);
    for (int number = 1; number < MC_STANDARD_SIGNALS; number++)
        sigaction(number, NULL, &saved->actions[number]);

    /* Another thread may be drawing from the program's sequence meanwhile. */
    static int32_t spare_state[32];
    saved->random_state =
        mc_other_threads_run() ? NULL : initstate(1, (char *)spare_state, sizeof spare_state);
}

void mc_restore_process_state(const struct mc_saved_state *saved)
{
    /* A driver for CPUs needs its SIGFPE handler, as a kernel may divide by zero without a trap. */
    for (int number = 1; number < MC_STANDARD_SIGNALS; number++) {
        struct sigaction now;
        sigaction(number, NULL, &now);
        if (number != SIGFPE && now.sa_handler != saved->actions[number].sa_handler)
            sigaction(number, &saved->actions[number], NULL);
    }
    if (saved->random_state)
        setstate(saved->random_state);
    sigaltstack(&saved->stack, NULL);
    pthread_sigmask(SIG_SETMASK, &saved->mask, NULL);
}
