#include "rt/keep/holds.h"

#include <stdatomic.h>
#include <string.h>

#include "rt/data/eviction.h"
#include "rt/data/relocation.h"
#include "rt/process/process.h"
#include "rt/session/session.h"

int mc_keeps_data;
long mc_shared_holds;
bool mc_others_may_be_busy;

static MC_LIST(struct mc_hold) holds; /* By address. */

#define EACH_HOLD(hold) \
    for (struct mc_hold *hold = holds.items; hold && hold < holds.items + holds.count; hold++)

/* ---- Beginning and ending */

/* The place of the first hold that ends after `address`. */
static long place_of(long address)
{
    long low = 0, high = holds.count;
    while (low < high) {
        long middle = (low + high) / 2;
        if (holds.items[middle].span.high > address)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

struct mc_hold *mc_hold_in(struct mc_span span)
{
    long place = place_of(span.low);
    return place < holds.count && mc_meet(holds.items[place].span, span) ? &holds.items[place]
                                                                         : NULL;
}

struct mc_hold *mc_begin_hold(struct mc_span span)
{
    struct mc_hold hold = {.span = span, .object = mc_object_at(span.low).span};
    if (!mc_covers(hold.object, span)) {
        mc_evict(span);
        mc_remove_allocation(hold.object.low); /* Any that is there was freed unseen. */
        mc_add_object((struct mc_object){.span = span});
        hold.object = span;
        hold.is_foreign = true;
    }
    mc_watch_object(hold.object, 1);
    long place = place_of(span.low);
    MC_RESERVE(holds, holds.count + 1);
    memmove(&holds.items[place + 1], &holds.items[place], (holds.count++ - place) * sizeof hold);
    holds.items[place] = hold;
    __atomic_store_n(&mc_keeps_data, 1, __ATOMIC_RELEASE);
    return &holds.items[place];
}

static void stop_sharing(struct mc_hold *hold)
{
    mc_shared_holds--;
    if (mc_why_device_is_gone())
        return;
    mc_wait_for_others();
    if (hold->is_adopted)
        mc_free(hold->buffer);
    else
        mc_buffer_release(hold->buffer);
}

void mc_end_hold(struct mc_hold *hold)
{
    mc_evict(hold->object);
    if (hold->buffer)
        stop_sharing(hold);
    if (hold->is_foreign)
        mc_remove_range(hold->object);
    mc_watch_object(hold->object, -1);
    holds.count--;
    memmove(hold, hold + 1, (holds.items + holds.count - hold) * sizeof *hold);
    __atomic_store_n(&mc_keeps_data, holds.count > 0, __ATOMIC_RELEASE);
}

void mc_end_holds_in(struct mc_span span)
{
    for (struct mc_hold *hold; (hold = mc_hold_in(span));)
        mc_end_hold(hold);
}

void mc_note_lost_holds(void)
{
    EACH_HOLD (hold)
        MC_EACH_MIRROR (mirror, hold->span)
            hold->is_lost |= mc_ranges_meet(&mirror->dirty, hold->span);
}

void mc_abandon_holds(void)
{
    EACH_HOLD (hold)
        if (!hold->is_foreign)
            mc_evict(hold->object);
    mc_note_lost_holds();
    EACH_HOLD (hold)
        mc_claim(MC_HOST_OVERWRITES, hold->span);
}

void mc_refuse_if_lost(struct mc_span span)
{
    if (!mc_why_device_is_gone())
        return;
    EACH_HOLD (hold)
        if (hold->is_lost && mc_meet(hold->span, span))
            mc_fail("the kept array at %p is not home, and %s; call mc_to_host before that",
                    mc_pointer(hold->span.low), mc_why_device_is_gone());
}

/* ---- Sharing */

/* An object has one mirror on a device, and so one buffer for all of its holds. */
static const struct mc_hold *shared_in(struct mc_span object)
{
    EACH_HOLD (hold)
        if (hold->buffer && mc_meet(hold->object, object))
            return hold;
    return NULL;
}

static void fix_place(struct mc_hold *hold, struct mc_buffer *buffer, struct mc_span window,
                      long offset)
{
    hold->buffer = buffer;
    hold->window = window;
    hold->offset = offset;
    mc_shared_holds++;
}

bool mc_share_hold(struct mc_hold *hold)
{
    if (hold->buffer)
        return true;
    const struct mc_hold *sibling = shared_in(hold->object);
    const struct mc_mirror *mirror = mc_mirror_on(mc_devices, hold->object);
    if (sibling && sibling->is_adopted)
        mc_fail("another part of the allocation at %p has adopted device memory",
                mc_pointer(hold->object.low));
    if (sibling) {
        fix_place(hold, sibling->buffer, sibling->window, sibling->offset);
    } else if (mirror && mc_same_span(mirror->window, hold->object)) {
        fix_place(hold, mirror->buffer, mirror->window, mirror->offset);
    } else {
        long offset = hold->object.low % MC_ALIGNMENT;
        mc_launch_number++; /* The last launch's buffers may make room too. */
        struct mc_buffer *buffer = mc_make_room(mc_devices, offset + mc_length(hold->object));
        if (buffer)
            fix_place(hold, buffer, hold->object, offset);
        return buffer;
    }
    hold->buffer->references++;
    return true;
}

void mc_share_adopted(struct mc_hold *hold, void *device_memory)
{
    if (shared_in(hold->object))
        mc_fail("mc_adopt: the allocation at %p already has a device address; release it first",
                mc_pointer(hold->object.low));
    if ((hold->span.low - mc_address(device_memory)) % MC_ALIGNMENT != 0)
        mc_fail("mc_adopt: the host's %p and the device's %p must be aligned alike, to %d bytes",
                mc_pointer(hold->span.low), device_memory, MC_ALIGNMENT);
    struct mc_buffer *buffer = mc_allocate(sizeof *buffer);
    *buffer = (struct mc_buffer){.device = mc_devices,
                                 .memory = device_memory,
                                 .bytes = mc_length(hold->span),
                                 .references = 1};
    fix_place(hold, buffer, hold->span, 0);
    hold->is_written = hold->is_adopted = true;

    mc_claim(MC_HOST_OVERWRITES, hold->span);
    mc_evict(hold->object);
    struct mc_mirror *mirror = mc_mirror_of(mc_devices, (struct mc_object){.span = hold->object});
    mc_move_mirror(mirror, hold->window, buffer, 0);
    mc_mirror_written(mirror, hold->span);
}

static void send_shared(const struct mc_hold *hold)
{
    struct mc_object object = {.span = hold->object};
    struct mc_mirror *mirror = mc_mirror_of(mc_devices, object);
    if (mirror->buffer != hold->buffer) {
        if (!mc_is_empty(mirror->window) && !mc_covers(hold->window, mirror->window)) {
            mc_evict(hold->object);
            mirror = mc_mirror_of(mc_devices, object);
        }
        mc_move_mirror(mirror, hold->window, hold->buffer, hold->offset);
        mc_finish_moves();
    }
    mc_mirror_upload(mirror, hold->span);
    mc_flush_transfers(MC_TO_HOST);
    mc_flush_transfers(MC_TO_DEVICE);
    if (hold->is_written)
        mc_mirror_written(mirror, hold->span);
}

void mc_offer_shared(void)
{
    if (mc_shared_holds == 0 || mc_why_device_is_gone())
        return;
    atomic_fetch_add_explicit(&mc_gains, 1, memory_order_release);
    EACH_HOLD (hold)
        if (hold->buffer)
            send_shared(hold);
    /* While the flag stands we have started nothing, and the others' own work may run on. */
    if (!mc_others_may_be_busy)
        MC_DEVICE_DO(mc_devices, wait);
    mc_others_may_be_busy = true;
}

void mc_wait_for_others(void)
{
    mc_others_may_be_busy = false;
    if (!mc_why_device_is_gone())
        MC_DEVICE_DO(mc_devices, wait);
}

void mc_evict_all_but_held(void)
{
    /* Other code may free what it likes unseen, so no other object's mirror may be left. */
    struct mc_span between_objects = MC_EVERYWHERE, between_holds = MC_EVERYWHERE;
    EACH_HOLD (hold) {
        if (between_objects.low < hold->object.low)
            mc_evict((struct mc_span){between_objects.low, hold->object.low});
        if (between_holds.low < hold->span.low)
            mc_claim(MC_HOST_WRITES, (struct mc_span){between_holds.low, hold->span.low});
        between_objects.low = hold->object.high;
        between_holds.low = hold->span.high;
    }
    if (holds.count > 0)
        mc_claim(MC_HOST_WRITES, between_holds);
    mc_evict(between_objects);
    mc_offer_shared();
}
