/* The worker: a thread that drives the accelerators while the program's own runs the CPU's part of
 * a loop. Copies keep their caller busy, so without it they could not overlap that part. */
#ifndef RT_SHARE_WORKER_H
#define RT_SHARE_WORKER_H

/* The worker calls `task` as soon as it gets the runtime lock, which the caller holds. There is one
 * task at a time. */
void mc_start_worker(void (*task)(void *), void *argument);

/* Called without the lock. */
void mc_await_worker(void);

#endif
