/* Keeps a driver from changing the program's state as it starts and compiles. It installs handlers
 * over the program's, its threads would receive signals that the program is waiting for, and it may
 * call srand. */
#ifndef RT_PROCESS_SAVED_STATE_H
#define RT_PROCESS_SAVED_STATE_H

#include <signal.h>

enum { MC_STANDARD_SIGNALS = 32 };

struct mc_saved_state {
    struct sigaction actions[MC_STANDARD_SIGNALS];
    stack_t stack;
    sigset_t mask;
    char *random_state; /* Null if it was left in place. */
};

/* On this thread, all but those of faults. */
void mc_block_signals(sigset_t *old_mask);

/* Between these two, new threads start with all but the signals of faults blocked. */
void mc_save_process_state(struct mc_saved_state *saved);
void mc_restore_process_state(const struct mc_saved_state *saved);

#endif
