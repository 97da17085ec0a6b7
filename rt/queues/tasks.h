/* The task graph. Each launch and each copy is a task, which says what ranges of which buffers it
 * reads and writes. It runs after the earlier tasks that it conflicts with, and beside the rest.
 *
 * The graph is never stored. A buffer remembers what each queue last did to it, and a new task is
 * put in a queue and made to follow events in the others. Tasks start in the program's order, so
 * there can be no cycle. These need the runtime lock. */
#ifndef RT_QUEUES_TASKS_H
#define RT_QUEUES_TASKS_H

#include "rt/queues/events.h"
#include "rt/support/ranges.h"

/* For each queue: the hull of the ranges that its unfinished tasks read, or write, and the serial
 * of the event that follows them. It starts zeroed. */
struct mc_history {
    struct mc_past_use {
        struct mc_span span;
        long serial;
    } reads[MC_QUEUES], writes[MC_QUEUES];
    unsigned queues; /* A bit for each that has ever used the buffer. */
};

struct mc_task_use {
    struct mc_history *of;
    struct mc_span span; /* In bytes from the buffer's start. */
    bool writes;
};

struct mc_task {
    struct mc_device *device;
    enum { MC_TASK_COMPUTE, MC_TASK_UPLOAD, MC_TASK_DOWNLOAD } kind;
    bool is_long; /* It takes far longer than passing an event between queues does. */
    struct mc_task_use *uses;
    int use_count;
    int queue; /* Set when it begins. */
};

/* Returns the queue for the task's commands, which has been made to wait for all that they need. */
int mc_begin_task(struct mc_task *task);

/* Once its commands are in the queue. A task that the host has waited for need not be ended. */
void mc_end_task(const struct mc_task *task);

#endif
