/* The functions of mc.h. Their names stand in parentheses, out of the reach of its macros. */
#include "rt/mc.h"

#include "rt/keep/holds.h"
#include "rt/process/process.h"
#include "rt/session/session.h"

/* Takes the lock. The span is empty for a null pointer, as for no bytes. */
static struct mc_span enter(const char *function, const void *start, size_t bytes)
{
    mc_lock();
    mc_current_loop = NULL;
    long address = mc_address(start);
    if (!start || !bytes)
        return (struct mc_span){0};
    if (address < MC_NEAR_NULL || address >= MC_FAR || bytes >= (size_t)(MC_FAR - address))
        mc_fail("%s: %zu bytes at %p are not an array", function, bytes, start);
    return (struct mc_span){address, address + (long)bytes};
}

/* The caller may go on to use a device address that it has. */
static void leave(void)
{
    mc_offer_shared();
    mc_settle_and_unlock();
}

static struct mc_hold *hold_of(const char *function, struct mc_span span)
{
    struct mc_hold *hold = mc_hold_in(span);
    if (hold && !mc_covers(hold->span, span))
        mc_fail("%s: %ld bytes at %p overlap the %ld that are kept at %p; release those first",
                function, mc_length(span), mc_pointer(span.low), mc_length(hold->span),
                mc_pointer(hold->span.low));
    return hold ? hold : mc_begin_hold(span);
}

void(mc_keep)(const void *start, size_t bytes)
{
    struct mc_span span = enter(__func__, start, bytes);
    if (!mc_is_empty(span))
        hold_of(__func__, span);
    leave();
}

void(mc_release)(const void *start)
{
    struct mc_hold *hold = mc_hold_in(enter(__func__, start, 1));
    if (hold && hold->is_lost)
        mc_note("mc_release: %p does not come home, since %s", start, mc_why_device_is_gone());
    if (hold)
        mc_end_hold(hold);
    leave();
}

/* Takes the lock. */
static void fetch(const void *start, size_t bytes)
{
    struct mc_span span = enter("mc_to_host", start, bytes);
    mc_claim(MC_HOST_READS, span);
    mc_flush_transfers(MC_TO_HOST);
}

void(mc_to_host)(const void *start, size_t bytes)
{
    fetch(start, bytes);
    leave();
}

void(mc_to_device)(const void *start, size_t bytes)
{
    struct mc_span rest = enter(__func__, start, bytes);
    for (const struct mc_hold *hold; !mc_is_empty(rest) && (hold = mc_hold_in(rest));
         rest.low = hold->span.high)
        mc_claim(MC_HOST_OVERWRITES, mc_clip(rest, hold->span));
    leave();
}

static bool runs_on_cuda(void)
{
    if (mc_why_device_is_gone())
        return false;
    mc_choose_cuda();
    mc_loop_started();
    return mc_has_accelerator() && mc_devices->ops == &mc_cuda_ops;
}

static void *share(const char *function, const void *start, size_t bytes, bool is_written)
{
    struct mc_span span = enter(function, start, bytes);
    void *address = NULL;
    if (!mc_is_empty(span) && runs_on_cuda()) {
        bool was_kept = mc_hold_in(span);
        struct mc_hold *hold = hold_of(function, span);
        if (mc_share_hold(hold)) {
            hold->is_written |= is_written;
            address = mc_pointer(mc_address(hold->buffer->memory) + hold->offset +
                                 (span.low - hold->window.low));
        } else if (!was_kept) {
            mc_end_hold(hold);
        }
    }
    leave();
    return address;
}

void *(mc_device_pointer)(void *start, size_t bytes)
{
    return share(__func__, start, bytes, true);
}

const void *(mc_device_input)(const void *start, size_t bytes)
{
    return share(__func__, start, bytes, false);
}

int(mc_adopt)(void *start, size_t bytes, void *device_memory)
{
    struct mc_span span = enter(__func__, start, bytes);
    bool adopts = !mc_is_empty(span) && device_memory && runs_on_cuda();
    if (adopts) {
        struct mc_hold *hold = hold_of(__func__, span);
        if (!mc_same_span(hold->span, span))
            mc_fail("mc_adopt: %p is part of a kept array; release that first", start);
        mc_share_adopted(hold, device_memory);
    }
    leave();
    return adopts;
}

/* ---- Second entries (rt/mc_calls.h), so that a call from a translated file moves nothing else */

#define SECOND_ENTRY(f) \
    MC_SAME_ENTRY(f);   \
    MC_MANNER(f, MC_MAY_LAUNCH | MC_TOUCHES_DATA)

SECOND_ENTRY(mc_keep);
SECOND_ENTRY(mc_release);
SECOND_ENTRY(mc_to_device);
SECOND_ENTRY(mc_device_pointer);
SECOND_ENTRY(mc_device_input);
SECOND_ENTRY(mc_adopt);

/* A translated caller has guards, which offer the shared holds again before other code runs. */
void mc_entry_mc_to_host(const void *start, size_t bytes)
{
    fetch(start, bytes);
    mc_settle_and_unlock();
}
MC_MANNER(mc_to_host, MC_MAY_LAUNCH | MC_TOUCHES_DATA);
