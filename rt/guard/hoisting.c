/* For a host loop that may be guarded either once, by whole objects, or at each trip: says whether
 * the first is worth what it would move (rt/mc_calls.h). */
#include "rt/data/mirror.h"
#include "rt/guard/guard.h"
#include "rt/support/box.h"

/* About as many bytes can be copied in the time that one trip's guards would take. */
enum { BYTES_PER_TRIP = 64 };

static bool is_affordable(enum mc_use use, struct mc_span span, long trips)
{
    if (!mc_needs_guard(use) || mc_are_objects_clear(use, span))
        return true;
    if (trips == MC_UNCOUNTED && mc_covers(span, MC_EVERYWHERE))
        trips = 0;
    long allowed = mc_product(mc_max(trips, 0), BYTES_PER_TRIP);
    mc_lock();
    MC_EACH_MIRROR (mirror, span) {
        allowed -= mc_blocking_bytes(mirror, use)->count > 0 ? mc_length(mirror->window) : 0;
        if (allowed < 0)
            break;
    }
    mc_unlock();
    return allowed >= 0;
}

/* A span that meets every object that the pointer may lead to. */
static struct mc_span reach_of(long pointer)
{
    bool is_vague = pointer < 0 || pointer >= MC_FAR || mc_may_have_strayed(pointer);
    return is_vague ? MC_EVERYWHERE : mc_near_to(pointer);
}

int mc_can_afford(enum mc_use use, long pointer, long trips)
{
    return is_affordable(use, reach_of(pointer), trips);
}

int mc_prepare_calls(int manner, int pointer_count, const long *trips_and_pointers)
{
    long trips = trips_and_pointers[0];
    if (manner & (MC_IS_UNKNOWN | MC_NEEDS_ENTRY | MC_REACHES_FURTHER)) {
        bool is_home_anyway = (manner & MC_IS_UNKNOWN) && !MC_KEEPS_DATA &&
                              (trips > 0 || !mc_needs_guard(MC_HOST_WRITES));
        if (is_home_anyway)
            mc_unknown_code();
        return is_home_anyway;
    }
    enum mc_use use = manner & MC_WRITES_ARGUMENTS ? MC_HOST_WRITES : MC_HOST_READS;
    for (int i = 0; i < pointer_count && mc_needs_guard(use); i++) {
        struct mc_span span = reach_of(trips_and_pointers[1 + i]);
        if (!is_affordable(use, span, trips))
            return false;
        mc_guard_objects(use, span);
    }
    return true;
}
