/* A library may free a block unseen, and get the same addresses back with new pages. So a pinned
 * block is sealed, by locking its first page and its last: such locks end with the mapping. */
#include "rt/queues/pins.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

#include "rt/data/mirror.h"
#include "rt/process/process.h"
#include "rt/profile/trace.h"
#include "rt/session/session.h"

enum { SMALLEST_PINNED = 4 << 20 }; /* Less would not repay the cost of pinning. */

struct block {
    struct mc_span span;
    struct mc_device *device;
    enum { SEEN, PINNED, REFUSED } state;
    long seen_at; /* A value of mc_launch_number. */
};

static MC_LIST(struct block) blocks;
static long pinned_bytes;

/* ---- Seals */

static void *end_page(struct mc_span span, int end)
{
    return mc_pointer((end ? span.high - 1 : span.low) & -(long)getpagesize());
}

/* POSIX has msync refuse to invalidate a page that is locked. */
static int count_seals(struct mc_span span)
{
    int count = 0;
    for (int end = 0; end < 2; end++)
        count += msync(end_page(span, end), 1, MS_ASYNC | MS_INVALIDATE) != 0 && errno == EBUSY;
    return count;
}

static void unseal(struct mc_span span)
{
    for (int end = 0; end < 2; end++)
        munlock(end_page(span, end), 1);
}

/* Where the program locks memory itself, a seal would prove nothing. */
static bool seal(struct mc_span span)
{
    if (count_seals(span) > 0)
        return false;
    for (int end = 0; end < 2; end++)
        mlock(end_page(span, end), 1);
    if (count_seals(span) == 2)
        return true;
    unseal(span);
    return false;
}

/* ---- Blocks */

/* Pinned pages cannot be swapped out, so they may take only half of the machine's memory. */
static bool pin(const struct block *block)
{
    long bytes = mc_length(block->span);
    if (pinned_bytes + bytes > sysconf(_SC_PHYS_PAGES) / 2 * getpagesize() || !seal(block->span))
        return false;
    if (!MC_DEVICE_DO(block->device, pin, mc_pointer(block->span.low), bytes)) {
        unseal(block->span);
        return false;
    }
    pinned_bytes += bytes;
    return true;
}

void mc_unpin(struct mc_span span)
{
    for (long i = blocks.count - 1; i >= 0; i--) {
        const struct block block = blocks.items[i];
        if (!mc_meet(block.span, span))
            continue;
        blocks.items[i] = blocks.items[--blocks.count];
        mc_watch_object(block.span, -1);
        if (block.state != PINNED || mc_why_device_is_gone())
            continue;
        MC_DEVICE_DO(block.device, unpin, mc_pointer(block.span.low));
        unseal(block.span);
        pinned_bytes -= mc_length(block.span);
    }
}

static struct block *block_meeting(struct mc_span span)
{
    for (long i = 0; i < blocks.count; i++)
        if (mc_meet(blocks.items[i].span, span))
            return &blocks.items[i];
    return NULL;
}

void mc_expect_streaming(struct mc_device *device, struct mc_object object, struct mc_span part)
{
    if (!device->ops->pin || !object.is_allocated || object.is_transient ||
        mc_length(part) < mc_max(SMALLEST_PINNED, mc_length(object.span) / 4))
        return;
    struct block *block = block_meeting(object.span);
    if (!block || !mc_same_span(block->span, object.span)) {
        mc_unpin(object.span);
        MC_PUSH(blocks, (struct block){object.span, device, SEEN, mc_launch_number});
        mc_watch_object(object.span, 1);
    } else if (block->state == SEEN && block->seen_at < mc_launch_number) {
        double start = mc_clock();
        block->state = pin(block) ? PINNED : REFUSED;
        mc_trace_host_step("pin an array", start);
    }
}

bool mc_is_pinned(struct mc_span span)
{
    const struct block *block = block_meeting(span);
    return block && block->state == PINNED;
}

bool mc_confirm_pin(const struct mc_device *device, const struct mc_copy *copy)
{
    long low = mc_address(copy->host), pitch = mc_host_pitch(copy);
    struct mc_span span = {low, low + (copy->rows - 1) * pitch + copy->bytes};
    const struct block *block = block_meeting(span);
    if (!block)
        return false;
    if (!mc_covers(block->span, span) || (block->state == PINNED && count_seals(block->span) < 2)) {
        mc_unpin(span);
        return false;
    }
    return block->state == PINNED && block->device->ops == device->ops &&
           (copy->rows == 1 || pitch <= MC_WIDEST_PITCH);
}
