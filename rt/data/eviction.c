#include "rt/data/eviction.h"

#include "rt/keep/holds.h"
#include "rt/profile/causes.h"
#include "rt/queues/pins.h"

static bool is_in(const struct mc_mirror *mirror, const struct mc_device *device,
                  const struct mc_buffer *buffer)
{
    return (!device || mirror->device == device) && (!buffer || mirror->buffer == buffer);
}

/* Evicts the mirrors that meet `span`: all of them, or those of one device or one buffer. */
static void evict_from(struct mc_span span, const struct mc_device *device,
                       const struct mc_buffer *buffer)
{
    MC_EACH_MIRROR (mirror, span)
        if (is_in(mirror, device, buffer))
            mc_mirror_download(mirror, mirror->window);
    mc_flush_transfers(MC_TO_HOST);
    for (struct mc_mirror *mirror = mc_first_mirror(span), *next; mirror; mirror = next) {
        next = mc_next_mirror(mirror, span);
        if (is_in(mirror, device, buffer))
            mc_drop_mirror(mirror);
    }
}

void mc_evict(struct mc_span span)
{
    evict_from(span, NULL, NULL);
}

void mc_empty_device(const struct mc_device *device)
{
    evict_from(MC_EVERYWHERE, device, NULL);
}

struct mc_buffer *mc_make_room(struct mc_device *device, long bytes)
{
    for (;;) {
        struct mc_buffer *buffer = mc_buffer_create(device, bytes), *oldest = NULL;
        if (buffer)
            return buffer;
        MC_EACH_MIRROR (mirror, MC_EVERYWHERE)
            if (mirror->device == device && mirror->buffer &&
                mirror->buffer->last_use < (oldest ? oldest->last_use : mc_launch_number))
                oldest = mirror->buffer;
        if (!oldest)
            return NULL;
        evict_from(MC_EVERYWHERE, device, oldest);
    }
}

void mc_object_ended(struct mc_span object)
{
    if (!mc_may_have_mirror(object))
        return;
    mc_blame(MC_BY_FREE);
    mc_range_ended(object, false);
}

void mc_range_ended(struct mc_span span, bool keep_contents)
{
    mc_lock();
    if (!keep_contents) {
        mc_claim(MC_HOST_OVERWRITES, span);
        mc_end_holds_in(span);
    }
    mc_evict(span);
    mc_unpin(span);
    mc_settle_and_unlock();
}
