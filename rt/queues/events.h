/* Events: points in the history of a device's queues. They are plain values, which stay good for
 * ever and are never released. A zeroed one has already happened.
 * These need the runtime lock, and stop the program if the driver fails. */
#ifndef RT_QUEUES_EVENTS_H
#define RT_QUEUES_EVENTS_H

#include "rt/device/device.h"

struct mc_event {
    int queue;
    long serial;
};

/* Happens when all that is in the queue now has run. */
struct mc_event mc_mark_queue(struct mc_device *device, int queue);

/* The same, but it costs no call to the driver until it is first waited for. By then it may stand
 * for later work too. */
struct mc_event mc_mark_lazily(struct mc_device *device, int queue);
/* Records the queue's lazy marks now, so that they stand for no later work. */
void mc_fix_lazy_marks(struct mc_device *device, int queue);

/* What the queue is given from now on runs after the event, which is of the same device. */
void mc_follow_event(struct mc_device *device, int queue, struct mc_event event);

void mc_await_event(struct mc_device *device, struct mc_event event);
bool mc_has_happened(struct mc_device *device, struct mc_event event);
/* As that, but without asking the driver, so it may say no in error. */
bool mc_is_known_past(struct mc_device *device, struct mc_event event);

/* Says that the host has just waited, by other means, for all that is in the queue. */
void mc_queue_drained(struct mc_device *device, int queue);

#endif
