#include "rt/support/ranges.h"

#include <string.h>

static struct mc_span at(const struct mc_ranges *set, long index)
{
    return set->items[index < set->gap ? index : index + set->capacity - set->count];
}

/* The index of the first span that ends after `address`. */
static long first_after(const struct mc_ranges *set, long address)
{
    long low = 0, high = set->count;
    while (low < high) {
        long middle = (low + high) / 2;
        if (at(set, middle).high > address)
            high = middle;
        else
            low = middle + 1;
    }
    return low;
}

static void move_gap(struct mc_ranges *set, long index)
{
    struct mc_span *items = set->items;
    long room = set->capacity - set->count;
    if (index < set->gap)
        memmove(items + index + room, items + index, (set->gap - index) * sizeof *items);
    else if (index > set->gap)
        memmove(items + set->gap, items + set->gap + room, (index - set->gap) * sizeof *items);
    set->gap = index;
}

/* Takes out the spans from `index` on that start before `limit`, leaves the gap in their place,
 * and returns their hull. */
static struct mc_span take(struct mc_ranges *set, long index, long limit)
{
    struct mc_span hull = {0};
    move_gap(set, index);
    for (; index < set->count && at(set, index).low < limit; set->count--)
        hull = mc_hull(hull, at(set, index));
    return hull;
}

static void put_at_gap(struct mc_ranges *set, struct mc_span span)
{
    if (mc_is_empty(span))
        return;
    if (set->count == set->capacity) {
        long index = set->gap;
        set->gap = set->count;
        set->items = mc_grow(set->items, &set->capacity, set->count + 1, sizeof *set->items);
        move_gap(set, index);
    }
    set->items[set->gap++] = span;
    set->count++;
}

void mc_ranges_add(struct mc_ranges *set, struct mc_span span)
{
    if (mc_is_empty(span))
        return;
    long index = first_after(set, span.low - 1);
    if (index < set->count && mc_covers(at(set, index), span))
        return;
    put_at_gap(set, mc_hull(span, take(set, index, span.high + 1)));
}

void mc_ranges_remove(struct mc_ranges *set, struct mc_span span)
{
    if (mc_is_empty(span))
        return;
    struct mc_span taken = take(set, first_after(set, span.low), span.high);
    if (mc_is_empty(taken))
        return;
    put_at_gap(set, (struct mc_span){taken.low, span.low});
    put_at_gap(set, (struct mc_span){span.high, taken.high});
}

void mc_ranges_free(struct mc_ranges *set)
{
    mc_free(set->items);
    *set = (struct mc_ranges){0};
}

struct mc_span mc_ranges_first_in(const struct mc_ranges *set, struct mc_span span)
{
    long index = first_after(set, span.low);
    return index < set->count ? mc_clip(at(set, index), span) : (struct mc_span){0};
}

struct mc_span mc_ranges_first_out(const struct mc_ranges *set, struct mc_span span)
{
    long index = first_after(set, span.low);
    if (index < set->count && at(set, index).low <= span.low)
        span.low = at(set, index++).high;
    if (index < set->count)
        span.high = mc_min(span.high, at(set, index).low);
    return span;
}

struct mc_span mc_ranges_hole(const struct mc_ranges *set, long address)
{
    long index = first_after(set, address);
    struct mc_span hole = {index > 0 ? at(set, index - 1).high : -MC_FAR,
                           index < set->count ? at(set, index).low : MC_FAR};
    return mc_holds(hole, address) ? hole : (struct mc_span){0};
}
