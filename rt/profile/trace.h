/* MC_TRACE: a timeline in Chrome's trace format, with a row for each queue of each device, and for
 * each thread that runs loops on the CPU. These need the runtime lock, except where noted. */
#ifndef RT_PROFILE_TRACE_H
#define RT_PROFILE_TRACE_H

#include "rt/queues/copies.h"

void mc_start_trace(void);
bool mc_is_tracing(void);  /* For any thread. */
void mc_write_trace(void); /* It takes the lock. */

/* ---- Work on a device, timed by two of its events. The interval is null unless the program is
 * being traced, and the functions that take one then do nothing. */

struct mc_interval *mc_kernel_interval(struct mc_device *device, int queue,
                                       const struct mc_loop *loop, const struct mc_kernel *kernel);
struct mc_interval *mc_copy_interval(struct mc_device *device, enum mc_direction direction,
                                     const struct mc_copy *copy);

/* For any thread: before the work is put in its queue, and after. */
enum mc_status mc_start_interval(struct mc_interval *interval);
enum mc_status mc_stop_interval(struct mc_interval *interval);

/* Gives a stopped interval to the trace. Its events are read late, so that the host runs ahead. */
void mc_keep_interval(struct mc_interval *interval);
void mc_read_intervals(void); /* Before the devices shut down. */

/* ---- Work on the calling thread, from `start`, which is a time of mc_clock, until now */

void mc_trace_host_loop(const struct mc_loop *loop, double start, double end);
void mc_trace_host_step(const char *name, double start);

#endif
