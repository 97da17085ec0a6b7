#include "rt/share/habits.h"

#include "rt/mirror.h"

enum { REMEMBERED = 32, CONVINCING = 2, REMNANT = 8 };

/* The latest writes, none of which another has followed. */
static struct result {
    const struct mc_device *device;
    struct mc_span span;
    struct mc_habit *habit; /* Null for a free place. */
} results[REMEMBERED];
static int next_result;

static bool was_fetched(const struct result *result)
{
    const struct mc_mirror *mirror = mc_mirror_on(result->device, result->span);
    long left = 0;
    if (mirror)
        MC_EACH_SPAN (dirty, &mirror->dirty, result->span)
            left += mc_length(dirty);
    return left < mc_length(result->span) / REMNANT;
}

static struct result *place_for(const struct mc_device *device, struct mc_span span)
{
    struct result *place = NULL;
    for (struct result *old = results; old < results + REMEMBERED; old++) {
        if (!old->habit || old->device != device || !mc_meet(old->span, span))
            continue;
        old->habit->fetches = was_fetched(old) ? mc_min(old->habit->fetches + 1, CONVINCING) : 0;
        old->habit = NULL;
        place = old;
    }
    if (!place)
        next_result = (next_result + 1) % REMEMBERED;
    return place ? place : &results[next_result];
}

void mc_observe_habits(const struct mc_job *part, struct mc_habit *habits, int lesson)
{
    for (int a = 0; a < part->launch->array_count; a++) {
        struct mc_span written = part->regions[a].written;
        if (mc_is_empty(written) || mc_array_is(part, a, MC_ARRAY_LINKED))
            continue;
        if (habits[a].lesson != lesson)
            habits[a] = (struct mc_habit){.lesson = lesson};
        *place_for(part->device, written) = (struct result){part->device, written, &habits[a]};
    }
}

void mc_follow_habits(const struct mc_job *part, const struct mc_habit *habits)
{
    for (int a = 0; a < part->launch->array_count; a++) {
        struct mc_span written = part->regions[a].written;
        if (habits[a].fetches < CONVINCING)
            continue;
        struct mc_mirror *mirror = mc_mirror_on(part->device, written);
        if (mirror)
            mc_mirror_download(mirror, written);
    }
}

void mc_forget_results(void)
{
    for (int i = 0; i < REMEMBERED; i++)
        results[i].habit = NULL;
}
