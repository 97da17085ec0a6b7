/* The program's own threads, as opposed to those of a driver or of OpenMP. */
#ifndef RT_THREADS_H
#define RT_THREADS_H

#include "rt/base.h"

/* The calling thread is the only one: the process has just started, or forked. */
void mc_start_threads(void);

/* Whether host code may be running on another thread. It needs the runtime lock. */
bool mc_has_rivals(void);

#endif
