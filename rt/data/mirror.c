#include "rt/data/mirror.h"

#include <stdatomic.h>
#include <string.h>

#include "rt/data/eviction.h"
#include "rt/keep/holds.h"
#include "rt/profile/causes.h"
#include "rt/session/session.h"

enum { FILTER_BITS = 14 }; /* Of the hash that indexes `filter`. */

int mc_device_is_newer, mc_device_has_copy;
long mc_row_drops, mc_row_moves, mc_row_losses;
_Atomic long mc_gains;
const struct mc_ranges *mc_shared_writes;

static struct mc_node *tables[MC_MAX_DEVICES];
static MC_LIST(struct mc_mirror *) temporaries;
static long with_copies, with_newer_bytes;

/* Counts the mirrors whose starts hash alike, so that `free` seldom needs the lock. */
static atomic_int filter[1 << FILTER_BITS];

static atomic_int *filter_of(struct mc_span object)
{
    return &filter[(unsigned long)object.low * 0x9e3779b97f4a7c15UL >> (64 - FILTER_BITS)];
}

/* ---- Finding and making */

struct mc_mirror *mc_mirror_on(const struct mc_device *device, struct mc_span span)
{
    return (struct mc_mirror *)mc_tree_first(tables[mc_device_number(device)], span);
}

static struct mc_mirror *first_from(const struct mc_device *device, struct mc_span span)
{
    struct mc_mirror *mirror = NULL;
    for (; !mirror && device < mc_devices + mc_device_count; device++)
        mirror = mc_mirror_on(device, span);
    return mirror;
}

struct mc_mirror *mc_first_mirror(struct mc_span span)
{
    return first_from(mc_devices, span);
}

struct mc_mirror *mc_next_mirror(const struct mc_mirror *mirror, struct mc_span span)
{
    struct mc_span rest = {mirror->node.span.high, span.high};
    struct mc_mirror *next = mc_is_empty(rest) ? NULL : mc_mirror_on(mirror->device, rest);
    return next ? next : first_from(mirror->device + 1, span);
}

struct mc_span mc_between_mirrors(long address)
{
    struct mc_span hole = MC_EVERYWHERE;
    MC_EACH_DEVICE (device)
        hole = mc_clip(hole, mc_tree_hole(tables[mc_device_number(device)], address));
    return hole;
}

bool mc_has_blocking_bytes(enum mc_use use, struct mc_span span)
{
    MC_EACH_MIRROR (mirror, span)
        if (mc_ranges_meet(mc_blocking_bytes(mirror, use), span))
            return true;
    return false;
}

struct mc_span mc_clear_around(enum mc_use use, long address)
{
    struct mc_span clear = MC_EVERYWHERE;
    MC_EACH_DEVICE (device) {
        const struct mc_mirror *mirror = mc_mirror_on(device, mc_one_byte(address));
        if (mirror)
            clear = mc_clip(mc_clip(clear, mirror->node.span),
                            mc_ranges_hole(mc_blocking_bytes(mirror, use), address));
        else
            clear = mc_clip(clear, mc_tree_hole(tables[mc_device_number(device)], address));
    }
    return clear;
}

static struct mc_mirror *create(struct mc_device *device, struct mc_span span, bool is_temporary)
{
    struct mc_mirror *mirror = mc_allocate(sizeof *mirror);
    mirror->node.span = span;
    mirror->device = device;
    mirror->is_temporary = is_temporary;
    if (is_temporary)
        MC_PUSH(temporaries, mirror);
    return mirror;
}

struct mc_mirror *mc_temporary_mirror(struct mc_device *device, struct mc_span span)
{
    return create(device, span, true);
}

/* Whether another object lay here, and was freed unseen. */
static bool has_stale_mirror(struct mc_span object)
{
    MC_EACH_MIRROR (mirror, object)
        if (!mc_same_span(mirror->node.span, object))
            return true;
    return false;
}

struct mc_mirror *mc_mirror_of(struct mc_device *device, struct mc_object object)
{
    struct mc_mirror *mirror = mc_mirror_on(device, object.span);
    if (!mirror || !mc_same_span(mirror->node.span, object.span)) {
        if (has_stale_mirror(object.span))
            mc_evict(object.span);
        mirror = create(device, object.span, object.is_transient);
        mirror->is_listed = true;
        mirror->is_allocated = object.is_allocated;
        mc_tree_insert(&tables[mc_device_number(device)], &mirror->node);
        atomic_fetch_add(filter_of(object.span), 1);
    }
    return mc_mirror_in_use(mirror);
}

struct mc_mirror *mc_mirror_in_use(struct mc_mirror *mirror)
{
    if (mirror->buffer)
        mirror->buffer->last_use = mc_launch_number;
    mirror->misses = 0;
    return mirror;
}

/* ---- What is current where */

static void recount(struct mc_mirror *mirror)
{
    bool has_copy = mirror->on_device.count > 0, is_newer = mirror->dirty.count > 0;
    with_copies += has_copy - mirror->has_copy;
    with_newer_bytes += is_newer - mirror->is_newer;
    mirror->has_copy = has_copy;
    mirror->is_newer = is_newer;
}

static void queue(enum mc_direction direction, const struct mc_mirror *mirror, struct mc_span span)
{
    mc_follow_others();
    mc_blame_copy(direction, mirror, span);
    mc_queue_transfer(direction,
                      (struct mc_piece){
                          .buffer = mirror->buffer,
                          .offset = mc_device_offset(mirror, span.low),
                          .bytes = mc_length(span),
                          .host = mc_pointer(span.low),
                          .padding = span.high == mirror->window.high ? mirror->padding : 0,
                      });
}

#define EACH_OTHER_MIRROR(other, mirror, span) \
    if (mc_device_count > 1)                   \
        MC_EACH_MIRROR (other, span)           \
            if (other != (mirror))

static void fetch_from_other(struct mc_mirror *other, struct mc_span span)
{
    static const struct mc_ranges none;
    MC_EACH_GAP (settled, mc_shared_writes ? mc_shared_writes : &none, span)
        mc_mirror_download(other, settled);
}

void mc_mirror_upload(struct mc_mirror *mirror, struct mc_span span)
{
    struct mc_span rest = span, missing;
    for (; !mc_is_empty(missing = mc_ranges_first_out(&mirror->on_device, rest));
         rest.low = missing.high) {
        EACH_OTHER_MIRROR (other, mirror, missing)
            fetch_from_other(other, missing);
        queue(MC_TO_DEVICE, mirror, missing);
    }
    if (rest.low == span.low)
        return;
    mc_ranges_add(&mirror->on_device, span);
    recount(mirror);
}

void mc_mirror_download(struct mc_mirror *mirror, struct mc_span span)
{
    struct mc_span rest = span, stale;
    for (; !mc_is_empty(stale = mc_ranges_first_in(&mirror->dirty, rest)); rest.low = stale.high)
        queue(MC_TO_HOST, mirror, stale);
    if (rest.low == span.low)
        return;
    mc_ranges_remove(&mirror->dirty, span);
    mc_row_losses += mirror->is_row;
    recount(mirror);
}

void mc_mirror_written(struct mc_mirror *mirror, struct mc_span span)
{
    EACH_OTHER_MIRROR (other, mirror, span)
        if (!mc_shared_writes)
            mc_mirror_invalidate(other, span);
    mc_ranges_add(&mirror->on_device, span);
    mc_ranges_add(&mirror->dirty, span);
    recount(mirror);
}

void mc_mirror_invalidate(struct mc_mirror *mirror, struct mc_span span)
{
    if (!mc_ranges_meet(&mirror->on_device, span))
        return;
    mc_blame_loss(mirror);
    mc_ranges_remove(&mirror->on_device, span);
    mc_ranges_remove(&mirror->dirty, span);
    mc_row_losses += mirror->is_row;
    recount(mirror);
}

void mc_claim(enum mc_use use, struct mc_span span)
{
    if (mc_keeps_data && use != MC_HOST_OVERWRITES)
        mc_refuse_if_lost(span);
    MC_EACH_MIRROR (mirror, span) {
        if (use != MC_HOST_OVERWRITES)
            mc_mirror_download(mirror, span);
        if (use != MC_HOST_READS)
            mc_mirror_invalidate(mirror, span);
    }
}

void mc_settle_and_unlock(void)
{
    mc_flush_transfers(MC_TO_HOST);
    __atomic_store_n(&mc_device_is_newer, with_newer_bytes > 0, __ATOMIC_RELEASE);
    __atomic_store_n(&mc_device_has_copy, with_copies + mc_shared_holds > 0, __ATOMIC_RELEASE);
    mc_unlock();
}

/* ---- Dropping */

void mc_drop_mirror(struct mc_mirror *mirror)
{
    if (mirror->has_copy)
        mc_blame_loss(mirror);
    if (mirror->is_listed) {
        mc_tree_remove(&tables[mc_device_number(mirror->device)], &mirror->node);
        atomic_fetch_sub(filter_of(mirror->node.span), 1);
    }
    mc_ranges_free(&mirror->on_device);
    mc_ranges_free(&mirror->dirty);
    recount(mirror);
    mc_count_move(mirror);
    mc_row_drops += mirror->is_row;
    mc_buffer_release(mirror->buffer);
    mc_free(mirror);
}

void mc_drop_temporaries(void)
{
    while (temporaries.count > 0)
        mc_drop_mirror(temporaries.items[--temporaries.count]);
}

void mc_abandon_mirrors(void)
{
    memset(tables, 0, sizeof tables);
    temporaries.count = with_copies = with_newer_bytes = 0;
    mc_device_is_newer = mc_device_has_copy = 0;
    mc_row_drops++;
    mc_row_moves++;
}

bool mc_may_have_mirror(struct mc_span object)
{
    return atomic_load_explicit(filter_of(object), memory_order_relaxed) > 0;
}

void mc_watch_object(struct mc_span object, int change)
{
    atomic_fetch_add(filter_of(object), change);
}
