#include "rt/share/laps.h"

#include <stddef.h>

#define SHORTEST_SECONDS 1e-3
#define MINOR_PART 0.1

/* A phase that comes round again sooner than this is too short to be learnt each time. */
enum { LONG_PHASE_LAPS = 256 };

static void start_lap(struct mc_laps *laps, double now)
{
    laps->number++;
    laps->started_at = now;
    laps->current = (struct mc_lap){0};
}

/* `period` is the time in which the kind is known to come round, or 0. */
static void drop_anchor(struct mc_laps *laps, struct mc_kind *kind, double now, double period)
{
    laps->anchor = kind;
    laps->shortest = period * 0.75 > SHORTEST_SECONDS ? period * 0.75 : SHORTEST_SECONDS;
    laps->last = (struct mc_lap){.seconds = laps->shortest};
    laps->since_anchor = 0;
    start_lap(laps, now);
    kind->anchored_lap = laps->number;
    kind->anchored_at = now;
}

/* Whether the program now repeats `kind`, and has left the anchor behind. */
static bool has_moved_on(const struct mc_laps *laps, const struct mc_kind *kind, double now)
{
    return !laps->anchor || (kind->launched_at > laps->anchor->launched_at &&
                             laps->since_anchor > 2 * laps->last.launches &&
                             now - laps->anchor->launched_at > 3 * laps->last.seconds);
}

/* Returns whether the stranger has become the anchor. */
static bool judge_stranger(struct mc_laps *laps)
{
    struct mc_kind *stranger = laps->stranger;
    laps->stranger = NULL;
    laps->wait();
    stranger->is_minor =
        laps->read_clock() - stranger->launched_at < laps->stranger_gap * MINOR_PART;
    if (!stranger->is_minor)
        drop_anchor(laps, stranger, stranger->launched_at, laps->stranger_gap);
    return !stranger->is_minor;
}

static void end_lap(struct mc_laps *laps, double now)
{
    laps->last = laps->current;
    laps->last.seconds = now - laps->started_at;
    start_lap(laps, now);
}

enum mc_lap_event mc_count_in_lap(struct mc_laps *laps, struct mc_kind *kind, long iterations,
                                  bool is_timed)
{
    enum mc_lap_event event =
        laps->stranger && judge_stranger(laps) ? MC_LAPS_START_ANEW : MC_LAP_GOES_ON;
    double now = laps->read_clock();
    bool is_stranger = kind->lap > 0 && kind->lap < laps->number - 1 && !kind->is_minor;
    bool ends_lap = kind == laps->anchor && laps->current.launches > 0 &&
                    now - laps->started_at >= laps->shortest;
    if (is_stranger || (ends_lap && is_timed)) {
        laps->wait();
        now = laps->read_clock();
    }
    if (ends_lap) {
        end_lap(laps, now);
        event = event == MC_LAP_GOES_ON ? MC_LAP_HAS_ENDED : event;
    } else if (has_moved_on(laps, kind, now)) {
        bool is_short = kind->anchored_lap && laps->number - kind->anchored_lap < LONG_PHASE_LAPS;
        drop_anchor(laps, kind, now, is_short ? now - kind->anchored_at : 0);
        event = MC_LAPS_START_ANEW;
    } else if (is_stranger) {
        laps->stranger = kind;
        laps->stranger_gap = now - kind->launched_at;
    }
    laps->since_anchor = kind == laps->anchor ? 0 : laps->since_anchor + 1;
    laps->current.launches++;
    laps->current.iterations += (double)iterations;
    kind->lap = laps->number;
    kind->launched_at = now;
    return event;
}
