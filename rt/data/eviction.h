/* Taking objects off the devices: to make room, before code that has no guards, and as they end.
 * These need the runtime lock, except where they say otherwise. */
#ifndef RT_DATA_EVICTION_H
#define RT_DATA_EVICTION_H

#include "rt/data/mirror.h"

/* Brings home all that the mirrors meeting `span` hold, and drops them. */
void mc_evict(struct mc_span span);
void mc_empty_device(const struct mc_device *device); /* The same for all of one device's. */

/* As mc_buffer_create, but evicts the least recently used mirrors to make room. */
struct mc_buffer *mc_make_room(struct mc_device *device, long bytes);

/* ---- Called without the lock */

/* Drops an object's mirror, contents and all. It is cheap for an object that has none. */
void mc_object_ended(struct mc_span object);
/* Drops every mirror that meets `span`. What they hold outside it comes home in any case. */
void mc_range_ended(struct mc_span span, bool keep_contents);

#endif
