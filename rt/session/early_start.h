/* Starts CUDA on a thread of its own, while the program reads or makes its data.
 *
 * That begins once the program seems to want a GPU: MC_DEVICE names CUDA, or it is unset and the
 * program has large data or busy loops. It never begins in a program that could notice: one that
 * may fork, since a child cannot use a driver that its parent has started, or that may change the
 * environment which the driver reads. OpenCL has no head start, since its drivers need the shield
 * (rt/process/saved_state.h), which cannot be held up while the program runs. */
#ifndef RT_SESSION_EARLY_START_H
#define RT_SESSION_EARLY_START_H

#include "rt/support/base.h"

void mc_consider_head_start(void); /* As the process starts. */
void mc_take_head_start(void);     /* Does nothing if it is too late, or would be unsafe. */
void mc_expect_data(size_t bytes); /* The program has a new object, which may be reason enough. */

/* Calls it off, or waits for its end: before a device is opened, and before the process exits.
 * It needs the runtime lock, which holds off the signal handlers that might exit meanwhile. */
void mc_end_head_start(void);

bool mc_had_head_start(void);    /* Whether it has got as far as the driver. */
void mc_forget_head_start(void); /* In a forked child, which lacks the thread. */

#endif
