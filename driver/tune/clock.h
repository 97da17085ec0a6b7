/* When to stop: at a deadline, or when the user says so. */
#ifndef DRIVER_TUNE_CLOCK_H
#define DRIVER_TUNE_CLOCK_H

#include <stdbool.h>

double seconds_now(void);

/* From now on the first SIGINT, SIGTERM or SIGHUP only asks the tuner to finish, and ends any wait.
 * A second ends it at once, as the first would have. */
void catch_interrupts(void);

/* Whether one has come that has not been acknowledged; and whether one has come at all. */
bool is_interrupted(void);
bool was_interrupted(void);
void acknowledge_interrupt(void);

#endif
