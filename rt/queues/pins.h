/* Pins: the program's own blocks, made reachable by the device where they lie.
 *
 * The relay is as fast as the host's memory, which both directions share. A block that is streamed
 * again and again is better pinned, though that costs as much as sending it twice. A pin holds the
 * pages that were there when it was made, so it must not be used once others have taken their
 * place. These need the runtime lock. */
#ifndef RT_QUEUES_PINS_H
#define RT_QUEUES_PINS_H

#include "rt/device/device.h"
#include "rt/objects/registry.h"

/* A launch is about to stream that part of the object. The second to do so pins it, if it can. */
void mc_expect_streaming(struct mc_device *device, struct mc_object object, struct mc_span part);

bool mc_is_pinned(struct mc_span span); /* As far as is known; a copy must still ask. */

/* Whether the host's side of the copy is pinned. Every copy must ask, since this also ends a pin
 * that has gone bad, which the driver would otherwise use. */
bool mc_confirm_pin(const struct mc_device *device, const struct mc_copy *copy);

/* Every block that meets `span`. */
void mc_unpin(struct mc_span span);

#endif
