/* The program's own threads, as opposed to those of a driver or of OpenMP. */
#ifndef RT_PROCESS_THREADS_H
#define RT_PROCESS_THREADS_H

#include <pthread.h>

#include "rt/support/base.h"

/* The calling thread is the only one: the process has just started, or forked. */
void mc_start_threads(void);

/* Whether host code may be running on another thread. It needs the runtime lock. */
bool mc_other_threads_run(void);

/* Starts a thread of libmc's, which is not counted as the program's and takes none of its signals.
 * Returns whether it could. */
bool mc_create_own_thread(pthread_t *thread, void *(*run)(void *), void *argument);
void mc_join_own_thread(pthread_t thread);
void mc_mark_thread_as_worker(void); /* This one launches for a thread of the program's. */

#endif
