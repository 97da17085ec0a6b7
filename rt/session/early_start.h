/* Starts CUDA on a thread of its own, while the program reads or makes its data.
 *
 * That begins once the program seems to want a GPU: MC_DEVICE names CUDA, or it is unset and the
 * program has large data or busy loops. It never begins in a program that could notice: one that
 * may fork, since a child cannot use a driver that its parent has started, or that may change the
 * environment which the driver reads. OpenCL never starts early: its drivers change the process's
 * state, which can be put back (rt/process/saved_state.h) only while the program stands still. */
#ifndef RT_SESSION_EARLY_START_H
#define RT_SESSION_EARLY_START_H

#include "rt/support/base.h"

void mc_consider_early_start(void); /* As the process starts. */
void mc_begin_early_start(void);    /* Does nothing if it is too late, or would be unsafe. */
void mc_expect_data(size_t bytes);  /* The program has a new object, which may be reason enough. */

/* Calls it off, or waits for its end: before a device is opened, and before the process exits.
 * It needs the runtime lock, which holds off the signal handlers that might exit meanwhile. */
void mc_end_early_start(void);

bool mc_had_early_start(void);    /* Whether it has got as far as the driver. */
void mc_forget_early_start(void); /* In a forked child, which lacks the thread. */

#endif
