/* Device memory, shared by counting references. A released buffer is kept for a while, since the
 * next one is often of the same size, and drivers are slow to allocate and to free. */
#ifndef RT_DATA_BUFFER_H
#define RT_DATA_BUFFER_H

#include "rt/queues/tasks.h"

struct mc_buffer {
    struct mc_device *device;
    void *memory;
    long bytes;
    long references;
    long last_use;             /* A value of mc_launch_number. */
    struct mc_history history; /* It outlives a release, so the next owner waits for the last. */
};

/* Counts launches. A buffer whose last use is now must not be evicted. */
extern long mc_launch_number;

/* With one reference, and any contents. Null if the device has no room. */
struct mc_buffer *mc_buffer_create(struct mc_device *device, long bytes);
void mc_buffer_release(struct mc_buffer *buffer); /* Takes null too. */

long mc_held_bytes(const struct mc_device *device); /* In its buffers, spare ones too. */

#endif
