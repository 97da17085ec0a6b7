/* The guards that come before code that has none: other threads, other compilers' code, and the C
 * library. Also the wait before a clock reading. */
#include <errno.h>
#include <stdio.h>

#include "rt/data/eviction.h"
#include "rt/data/mirror.h"
#include "rt/keep/holds.h"
#include "rt/process/process.h"
#include "rt/process/threads.h"
#include "rt/session/session.h"

int mc_foreign_code_ran;
__thread int mc_caller_is_known;

int *mc_caller_is_known_address(void)
{
    return &mc_caller_is_known;
}

void mc_publish(void)
{
    mc_lock();
    if (mc_other_threads_run())
        mc_evict(MC_EVERYWHERE);
    mc_settle_and_unlock();
}

void mc_guard_all(enum mc_use use)
{
    mc_lock();
    /* Unknown code may follow, and free what it likes unseen, so no mirror may be left. */
    if (use == MC_HOST_READS)
        mc_claim(use, MC_EVERYWHERE);
    else
        mc_evict(MC_EVERYWHERE);
    mc_settle_and_unlock();
}

void mc_guard_all_but_kept(void)
{
    mc_lock();
    mc_evict_all_but_held();
    mc_settle_and_unlock();
}

void mc_guard_kept(enum mc_use use, const volatile void *pointer)
{
    long address = mc_address(pointer);
    mc_lock();
    const struct mc_hold *hold = address < MC_FAR ? mc_hold_in(mc_one_byte(address)) : NULL;
    if (hold)
        mc_claim(use, hold->span);
    mc_settle_and_unlock();
}

void mc_lend_object(const volatile void *pointer)
{
    struct mc_object object = mc_object_at(mc_address(pointer));
    if (mc_is_empty(object.span) || object.is_transient)
        return;
    mc_make_transient(mc_address(pointer));
    mc_range_ended(object.span, true);
}

/* Only a stream in memory has no descriptor. glibc's fflush(NULL) passes over such streams. */
void mc_guard_stream(void *stream)
{
    const int saved_errno = errno;
    if (stream && fileno(stream) < 0)
        mc_guard_all(MC_HOST_WRITES);
    errno = saved_errno;
}

void mc_wait(void)
{
    mc_lock();
    if (!mc_why_device_is_gone())
        mc_wait_for_devices();
    mc_unlock();
}
