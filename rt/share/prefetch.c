#include "rt/share/prefetch.h"

#include "rt/data/mirror.h"
#include "rt/queues/pins.h"

enum {
    REMEMBERED = 32,
    FETCHES_TO_PREDICT = 2,
    REMNANT = 8, /* A result counts as fetched if under 1/REMNANT of it is not yet home. */
    LARGE_BYTES = 1 << 20, /* Smaller copies do not use the relay, so pinning saves no core. */
    LEAST_PART = 16        /* An object is not pinned for a smaller fraction of it. */
};

/* The latest writes, none of which another has followed. */
static struct result {
    const struct mc_device *device;
    struct mc_span span;
    struct mc_prefetch *prefetch; /* Null for a free place. */
} results[REMEMBERED];
static int next_result;

static long count_bytes(const struct mc_ranges *set, struct mc_span within)
{
    long bytes = 0;
    MC_EACH_SPAN (span, set, within)
        bytes += mc_length(span);
    return bytes;
}

static bool was_fetched(const struct result *result)
{
    const struct mc_mirror *mirror = mc_mirror_on(result->device, result->span);
    return !mirror || count_bytes(&mirror->dirty, result->span) < mc_length(result->span) / REMNANT;
}

static struct result *place_for(const struct mc_device *device, struct mc_span span)
{
    struct result *place = NULL;
    for (struct result *old = results; old < results + REMEMBERED; old++) {
        if (!old->prefetch || old->device != device || !mc_meet(old->span, span))
            continue;
        old->prefetch->fetches =
            was_fetched(old) ? mc_min(old->prefetch->fetches + 1, FETCHES_TO_PREDICT) : 0;
        old->prefetch = NULL;
        place = old;
    }
    if (!place)
        next_result = (next_result + 1) % REMEMBERED;
    return place ? place : &results[next_result];
}

void mc_observe_fetches(const struct mc_job *part, struct mc_prefetch *prefetches, int calibration)
{
    for (int a = 0; a < part->launch->array_count; a++) {
        struct mc_span written = part->regions[a].written;
        if (mc_is_empty(written) || mc_array_is(part, a, MC_ARRAY_LINKED))
            continue;
        if (prefetches[a].calibration != calibration)
            prefetches[a] = (struct mc_prefetch){.calibration = calibration};
        *place_for(part->device, written) = (struct result){part->device, written, &prefetches[a]};
    }
}

void mc_prefetch_results(const struct mc_job *part, const struct mc_prefetch *prefetches)
{
    for (int a = 0; a < part->launch->array_count; a++) {
        struct mc_span written = part->regions[a].written;
        if (prefetches[a].fetches < FETCHES_TO_PREDICT)
            continue;
        struct mc_mirror *mirror = mc_mirror_on(part->device, written);
        if (mirror)
            mc_mirror_download(mirror, written);
    }
}

static bool is_mostly_absent(const struct mc_device *device, struct mc_span span)
{
    const struct mc_mirror *mirror = mc_mirror_on(device, span);
    return !mirror || count_bytes(&mirror->on_device, span) < mc_length(span) / 2;
}

bool mc_pin_copied_arrays(const struct mc_job *part, const struct mc_prefetch *prefetches)
{
    bool are_pinned = true;
    for (int a = 0; a < part->launch->array_count; a++) {
        const struct mc_region *region = &part->regions[a];
        if (region->table || mc_length(region->span) < LARGE_BYTES ||
            (prefetches[a].fetches < FETCHES_TO_PREDICT &&
             !is_mostly_absent(part->device, region->span)))
            continue;
        const struct mc_object object = region->object;
        /* The share will grow once its copies are cheap. */
        if (mc_length(region->span) >= mc_length(object.span) / LEAST_PART)
            mc_expect_streaming(part->device, object, object.span);
        are_pinned &= mc_is_pinned(region->span);
    }
    return are_pinned;
}

void mc_forget_results(void)
{
    for (int i = 0; i < REMEMBERED; i++)
        results[i].prefetch = NULL;
}
