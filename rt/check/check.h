/* MC_CHECK: each launch is run serially and then as usual, from the same data, and the results are
 * compared (audit.h). The serial run is the user's own loop, as compiled for the CPU, on one
 * thread. Where the boxes do not prove a loop safe, the interpreter runs before either. */
#ifndef RT_CHECK_CHECK_H
#define RT_CHECK_CHECK_H

#include "rt/support/base.h"

extern bool mc_is_checking;

void mc_start_checking(void);
void mc_sum_up_checks(void);

/* None of these holds the runtime lock, and each keeps errno. */

/* Before a launch. Returns true if the caller should now run the loop on one thread. */
bool mc_begin_check(const struct mc_launch *launch);
/* After any run on the host. Returns true if it was that one: the data is then as it was before. */
bool mc_was_serial_run(const struct mc_launch *launch);
/* During the launch proper, with or without the lock: this many threads share some iterations. */
void mc_note_team(long threads);
/* After the launch proper, which ran on `device`. */
void mc_end_check(const struct mc_launch *launch, const char *device);

#endif
