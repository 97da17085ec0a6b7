/* Each queue reuses a ring of the driver's events. One that has been recorded again stands for a
 * later point in the same queue, so waiting for it is slower at worst, and never wrong. */
#include "rt/queues/events.h"

#include "rt/session/session.h"

enum { RING = 64 };

struct marks {
    void *ring[RING];
    long latest, promised, happened; /* Serials. */
    long followed[MC_QUEUES];        /* The latest of each other queue that this one runs after. */
};

static struct marks all_marks[MC_MAX_DEVICES][MC_QUEUES];

static struct marks *marks_of(const struct mc_device *device, int queue)
{
    return &all_marks[mc_device_number(device)][queue];
}

struct mc_event mc_mark_queue(struct mc_device *device, int queue)
{
    struct marks *marks = marks_of(device, queue);
    MC_DEVICE_DO(device, record, queue, &marks->ring[++marks->latest % RING]);
    return (struct mc_event){queue, marks->latest};
}

struct mc_event mc_mark_lazily(struct mc_device *device, int queue)
{
    struct marks *marks = marks_of(device, queue);
    marks->promised = marks->latest + 1;
    return (struct mc_event){queue, marks->promised};
}

void mc_fix_lazy_marks(struct mc_device *device, int queue)
{
    const struct marks *marks = marks_of(device, queue);
    if (marks->promised > marks->latest)
        mc_mark_queue(device, queue);
}

static void *driver_event(struct mc_device *device, struct mc_event event)
{
    const struct marks *marks = marks_of(device, event.queue);
    if (event.serial > marks->latest)
        mc_mark_queue(device, event.queue);
    return marks->ring[event.serial % RING];
}

bool mc_is_known_past(struct mc_device *device, struct mc_event event)
{
    return event.serial <= marks_of(device, event.queue)->happened;
}

void mc_follow_event(struct mc_device *device, int queue, struct mc_event event)
{
    long *followed = &marks_of(device, queue)->followed[event.queue];
    if (queue == event.queue || event.serial <= *followed || mc_is_known_past(device, event))
        return;
    MC_DEVICE_DO(device, follow, queue, driver_event(device, event));
    *followed = event.serial;
}

void mc_await_event(struct mc_device *device, struct mc_event event)
{
    if (mc_is_known_past(device, event))
        return;
    MC_DEVICE_DO(device, await, driver_event(device, event));
    marks_of(device, event.queue)->happened = event.serial;
}

bool mc_has_happened(struct mc_device *device, struct mc_event event)
{
    if (!mc_is_known_past(device, event) && MC_DEVICE_DO(device, poll, driver_event(device, event)))
        marks_of(device, event.queue)->happened = event.serial;
    return mc_is_known_past(device, event);
}

void mc_queue_drained(struct mc_device *device, int queue)
{
    struct marks *marks = marks_of(device, queue);
    marks->happened = ++marks->latest;
    for (int other = 0; other < MC_QUEUES; other++) {
        long *happened = &marks_of(device, other)->happened;
        *happened = mc_max(*happened, marks->followed[other]);
    }
}
