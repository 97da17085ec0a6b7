/* Large copies go by the relay, unless their memory is pinned. A small upload is left in a pinned
 * area, so that the host need not wait for its queue. The driver does the rest by its own means. */
#include "rt/queues/copies.h"

#include <string.h>

#include "rt/profile/profile.h"
#include "rt/profile/trace.h"
#include "rt/queues/bypass.h"
#include "rt/queues/events.h"
#include "rt/queues/pins.h"
#include "rt/queues/relay.h"
#include "rt/session/session.h"

enum {
    SMALLEST_RELAYED = 1 << 20, /* A smaller copy is not worth waking the relay's threads. */
    AREA_BYTES = 4 * SMALLEST_RELAYED,
    AREA_UNIT = 256 /* The alignment of each upload in the area. */
};

struct upload_area {
    void *bytes; /* Null if there is no pinned memory to be had. */
    bool was_tried;
    long filled;
    struct mc_event last_uses[MC_QUEUES];
};

static struct upload_area upload_areas[MC_MAX_DEVICES];

struct mc_copy mc_through_pinned(const struct mc_copy *copy, void *pinned)
{
    struct mc_copy result = *copy;
    result.host = pinned;
    result.host_pitch = 0;
    result.is_pinned = true;
    return result;
}

void mc_copy_rows(const struct mc_copy *to, const struct mc_copy *from, bool skips_caches)
{
    __typeof__(memcpy) *copy_row = skips_caches ? mc_copy_past_caches : memcpy;
    if (to->is_pinned)
        mc_begin_loose_reads();
    for (long row = 0; row < to->rows; row++)
        copy_row((char *)to->host + row * mc_host_pitch(to),
                 (const char *)from->host + row * mc_host_pitch(from), to->bytes);
    if (to->is_pinned)
        mc_end_loose_reads();
}

static long size_of(const struct mc_copy *copy)
{
    return copy->bytes * copy->rows;
}

static struct mc_relay *relay_for(struct mc_device *device, enum mc_direction direction,
                                  const struct mc_copy *copy)
{
    return size_of(copy) >= SMALLEST_RELAYED ? mc_relay_of(device, direction) : NULL;
}

static void copy_directly(struct mc_device *device, enum mc_direction direction,
                          const struct mc_copy *copy)
{
    struct mc_interval *interval = mc_copy_interval(device, direction, copy);
    mc_require(device, mc_start_interval(interval));
    if (direction == MC_TO_DEVICE)
        MC_DEVICE_DO(device, upload, copy);
    else
        MC_DEVICE_DO(device, download, copy);
    if (!copy->is_pinned)
        mc_queue_drained(device, copy->queue);
    mc_require(device, mc_stop_interval(interval));
    mc_keep_interval(interval);
}

static bool upload_from_area(struct mc_device *device, const struct mc_copy *copy)
{
    struct upload_area *area = &upload_areas[mc_device_number(device)];
    if (!area->was_tried && !MC_DEVICE_DO(device, allocate_pinned, AREA_BYTES, &area->bytes))
        area->bytes = NULL;
    area->was_tried = true;
    if (!area->bytes || size_of(copy) > AREA_BYTES)
        return false;
    if (area->filled + size_of(copy) > AREA_BYTES) {
        for (int queue = 0; queue < MC_QUEUES; queue++)
            mc_await_event(device, area->last_uses[queue]);
        area->filled = 0;
    }
    struct mc_copy pinned = mc_through_pinned(copy, (char *)area->bytes + area->filled);
    area->filled += mc_round_up(size_of(copy), AREA_UNIT);
    mc_copy_rows(&pinned, copy, false);
    copy_directly(device, MC_TO_DEVICE, &pinned);
    area->last_uses[copy->queue] = mc_mark_lazily(device, copy->queue);
    return true;
}

void mc_upload(struct mc_device *device, const struct mc_copy *copy)
{
    struct mc_relay *relay = relay_for(device, MC_TO_DEVICE, copy);
    mc_count_copy(device, MC_TO_DEVICE, size_of(copy));
    bool is_pinned = mc_confirm_pin(device, copy);
    if (relay && !is_pinned)
        mc_finish_relay(relay, mc_begin_relay(relay, copy));
    else if (relay || !upload_from_area(device, copy))
        copy_directly(device, MC_TO_DEVICE, copy);
}

void mc_begin_upload(struct mc_device *device, const struct mc_copy *copy)
{
    struct mc_copy in_place = *copy;
    in_place.is_pinned = mc_confirm_pin(device, copy);
    if (!in_place.is_pinned) {
        mc_upload(device, copy);
        return;
    }
    mc_count_copy(device, MC_TO_DEVICE, size_of(copy));
    copy_directly(device, MC_TO_DEVICE, &in_place);
}

long mc_begin_download(struct mc_device *device, const struct mc_copy *copy)
{
    struct mc_relay *relay = relay_for(device, MC_TO_HOST, copy);
    mc_count_copy(device, MC_TO_HOST, size_of(copy));
    struct mc_copy relayed = *copy;
    relayed.is_pinned = mc_confirm_pin(device, copy);
    if (!relay) {
        copy_directly(device, MC_TO_HOST, copy);
        return 0;
    }
    return mc_begin_relay(relay, &relayed);
}

void mc_finish_download(struct mc_device *device, long ticket)
{
    if (ticket)
        mc_finish_relay(mc_relay_of(device, MC_TO_HOST), ticket);
}

void mc_download(struct mc_device *device, const struct mc_copy *copy)
{
    long ticket = mc_begin_download(device, copy);
    mc_finish_download(device, ticket);
    if (ticket)
        mc_queue_drained(device, copy->queue);
}
