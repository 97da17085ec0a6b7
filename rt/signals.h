/* Keeps a driver from changing how the program takes signals. A driver's compiler installs handlers
 * over the program's, and its threads would receive signals that the program is waiting for. */
#ifndef RT_SIGNALS_H
#define RT_SIGNALS_H

#include <signal.h>

enum { MC_STANDARD_SIGNALS = 32 };

struct mc_signals {
    struct sigaction actions[MC_STANDARD_SIGNALS];
    stack_t stack;
    sigset_t mask;
};

/* Between these two, new threads start with all but the signals of faults blocked. */
void mc_save_signals(struct mc_signals *saved);
void mc_restore_signals(const struct mc_signals *saved);

#endif
