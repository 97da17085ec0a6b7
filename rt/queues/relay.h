/* The relay: threads that carry large copies through pinned buffers.
 *
 * A device can reach only pinned memory, and one thread copies far more slowly than the link does.
 * So a copy is cut into chunks, and each thread of a team moves chunks between the program's memory
 * and buffers of its own while the link serves the others. Each device has a team for each
 * direction. Its threads touch nothing of the runtime's but their team, and take no signals.
 * These need the runtime lock, and stop the program if the driver fails. */
#ifndef RT_QUEUES_RELAY_H
#define RT_QUEUES_RELAY_H

#include "rt/queues/copies.h"

/* Made when it is first asked for. Null if there is no pinned memory to be had. */
struct mc_relay *mc_relay_of(struct mc_device *device, enum mc_direction direction);

int mc_count_lanes(enum mc_direction direction); /* The threads that carry one large copy. */

/* Returns a ticket, which is larger than all before it. An upload goes through the copy's queue. A
 * download waits for what is there now, and then goes through MC_DOWNLOAD_QUEUE; if it `is_pinned`,
 * in one piece. */
long mc_begin_relay(struct mc_relay *relay, const struct mc_copy *copy);

/* Helps until that copy and all before it are done with the host's memory. */
void mc_finish_relay(struct mc_relay *relay, long ticket);

#endif
