#include "rt/share/laps.h"

#include <stddef.h>

#define SHORTEST_SECONDS 1e-3 /* Of a lap. A shorter one would mostly time the wait at its end. */
#define MINOR_PART 0.1        /* A detour that takes less of the time does not matter. */

enum {
    FREE_MOVES = 4, /* After these, each makes laps twice as long: they then need no pattern. */
    MOST_MOVES = 20,
    CALM_LAPS = 32 /* After this many with one anchor, its moves are forgotten. */
};

static double shortest_lap(const struct mc_laps *laps)
{
    return SHORTEST_SECONDS *
           (1 << (laps->anchor_moves > FREE_MOVES ? laps->anchor_moves - FREE_MOVES : 0));
}

static void move_anchor(struct mc_laps *laps, const struct mc_launch_kind *kind, long period,
                        double now)
{
    laps->anchor = kind;
    laps->period = period;
    laps->came_at = laps->launches;
    laps->anchor_moves += laps->anchor_moves < MOST_MOVES;
    laps->calm_laps = 0;
    laps->detour.first = NULL;
    laps->started_at = now;
    laps->current = laps->last = (struct mc_lap){0};
}

static void end_lap(struct mc_laps *laps, double now)
{
    laps->last = laps->current;
    laps->last.seconds = now - laps->started_at;
    laps->started_at = now;
    laps->current = (struct mc_lap){0};
    if (laps->calm_laps < CALM_LAPS && ++laps->calm_laps == CALM_LAPS)
        laps->anchor_moves = 0;
}

/* An anchor may run several times in a row, and only the first of those starts a step. */
static bool comes_round(const struct mc_laps *laps, const struct mc_launch_kind *kind, long gap)
{
    return kind == laps->anchor && (laps->period == 1 || (gap > 1 && 4 * gap > laps->period));
}

/* Whether the program now repeats a kind without the anchor. */
static bool has_moved_on(const struct mc_laps *laps, const struct mc_launch_kind *kind, double now)
{
    return !laps->anchor ||
           (kind->launch > laps->came_at && laps->launches - laps->came_at > 4 * laps->period - 3 &&
            now - laps->started_at > 3 * shortest_lap(laps));
}

/* Whether laps have gone by without it. */
static bool is_seldom(const struct mc_laps *laps, const struct mc_launch_kind *kind, long gap,
                      double now)
{
    return kind != laps->anchor && 2 * gap > 3 * laps->period && gap > laps->last.launches &&
           now - kind->launched_at > shortest_lap(laps);
}

/* Returns whether the detour matters, so that laps must hold it. */
static bool follow_detour(struct mc_laps *laps, bool has_ended, double now)
{
    struct mc_detour detour = laps->detour;
    double allowed = detour.gap_seconds * (detour.first->is_minor ? 2 * MINOR_PART : MINOR_PART);
    bool matters = now - detour.started_at > allowed;
    if (matters || has_ended) {
        detour.first->is_minor = !matters;
        laps->detour.first = NULL;
    }
    if (matters)
        move_anchor(laps, detour.first, detour.gap, now);
    return matters;
}

/* Launches may only have been queued, so a lap that is timed goes by the last one's pace too. */
static bool is_long_enough(const struct mc_laps *laps, bool is_timed, double now)
{
    double pace =
        is_timed && laps->last.launches ? laps->last.seconds / (double)laps->last.launches : 0;
    return now - laps->started_at >= shortest_lap(laps) ||
           pace * (double)laps->current.launches >= shortest_lap(laps);
}

static enum mc_lap_event classify(struct mc_laps *laps, struct mc_launch_kind *kind, bool is_timed,
                                  double *now)
{
    long gap = kind->launch ? laps->launches - kind->launch : 0;
    bool is_back = comes_round(laps, kind, gap);
    bool ends_lap = is_back && is_long_enough(laps, is_timed, *now);
    bool starts_detour = !laps->detour.first && laps->anchor && is_seldom(laps, kind, gap, *now);
    if (starts_detour || (is_back && laps->detour.first) || (ends_lap && is_timed)) {
        laps->wait();
        *now = laps->read_clock();
    }
    if (laps->detour.first && follow_detour(laps, is_back, *now))
        return MC_LAPS_START_ANEW;
    if (is_back)
        laps->came_at = laps->launches;
    if (ends_lap) {
        end_lap(laps, *now);
        return MC_LAP_HAS_ENDED;
    }
    if (starts_detour)
        laps->detour = (struct mc_detour){kind, gap, *now - kind->launched_at, *now};
    if (laps->detour.first || !has_moved_on(laps, kind, *now))
        return MC_LAP_GOES_ON;
    move_anchor(laps, kind, gap ? gap : 1, *now);
    return MC_LAPS_START_ANEW;
}

enum mc_lap_event mc_count_in_lap(struct mc_laps *laps, struct mc_launch_kind *kind,
                                  long iterations, bool is_timed)
{
    double now = laps->read_clock();
    laps->launches++;
    enum mc_lap_event event = classify(laps, kind, is_timed, &now);
    laps->current.launches++;
    laps->current.iterations += (double)iterations;
    kind->launch = laps->launches;
    kind->launched_at = now;
    return event;
}
