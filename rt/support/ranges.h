/* Spans of addresses, and sets of them. */
#ifndef RT_SUPPORT_RANGES_H
#define RT_SUPPORT_RANGES_H

#include "rt/support/base.h"

/* The bytes [low, high). It is empty if low >= high. */
struct mc_span {
    long low, high;
};

/* Beyond every address, yet small enough that a few such numbers add up without overflow. */
#define MC_FAR (1L << 60)
#define MC_EVERYWHERE ((struct mc_span){-MC_FAR, MC_FAR})

static inline struct mc_span mc_one_byte(long address)
{
    return (struct mc_span){address, address + 1};
}

static inline bool mc_is_empty(struct mc_span span)
{
    return span.low >= span.high;
}

static inline long mc_length(struct mc_span span)
{
    return span.high - span.low;
}

static inline struct mc_span mc_clip(struct mc_span a, struct mc_span b)
{
    return (struct mc_span){mc_max(a.low, b.low), mc_min(a.high, b.high)};
}

static inline struct mc_span mc_hull(struct mc_span a, struct mc_span b)
{
    if (mc_is_empty(a) || mc_is_empty(b))
        return mc_is_empty(a) ? b : a;
    return (struct mc_span){mc_min(a.low, b.low), mc_max(a.high, b.high)};
}

static inline struct mc_span mc_shift(struct mc_span span, long distance)
{
    return (struct mc_span){span.low + distance, span.high + distance};
}

static inline bool mc_meet(struct mc_span a, struct mc_span b)
{
    return !mc_is_empty(mc_clip(a, b));
}

static inline bool mc_same_span(struct mc_span a, struct mc_span b)
{
    return a.low == b.low && a.high == b.high;
}

static inline bool mc_holds(struct mc_span span, long address)
{
    return span.low <= address && address < span.high;
}

static inline bool mc_covers(struct mc_span outer, struct mc_span inner)
{
    return mc_is_empty(inner) || (outer.low <= inner.low && inner.high <= outer.high);
}

/* Sorted spans that neither meet nor adjoin. The array's free room stays where the last change
 * was, so a sweep that makes many changes, such as one down a column, costs O(1) for each. */
struct mc_ranges {
    struct mc_span *items;
    long count, capacity, gap;
};

void mc_ranges_add(struct mc_ranges *set, struct mc_span span);
void mc_ranges_remove(struct mc_ranges *set, struct mc_span span);
void mc_ranges_free(struct mc_ranges *set);

/* The first stretch of `span` that is in the set, or that is not. Empty if there is none. */
struct mc_span mc_ranges_first_in(const struct mc_ranges *set, struct mc_span span);
struct mc_span mc_ranges_first_out(const struct mc_ranges *set, struct mc_span span);

static inline bool mc_ranges_meet(const struct mc_ranges *set, struct mc_span span)
{
    return !mc_is_empty(mc_ranges_first_in(set, span));
}

/* Each stretch of `within` that is in the set. The body may remove it from the set. */
#define MC_EACH_SPAN(span, set, within)                                             \
    for (struct mc_span span = mc_ranges_first_in(set, within); !mc_is_empty(span); \
         span = mc_ranges_first_in(set, (struct mc_span){span.high, (within).high}))

#define MC_EACH_GAP(span, set, within)                                               \
    for (struct mc_span span = mc_ranges_first_out(set, within); !mc_is_empty(span); \
         span = mc_ranges_first_out(set, (struct mc_span){span.high, (within).high}))

/* The widest span around `address` that is not in the set. Empty if the address is. */
struct mc_span mc_ranges_hole(const struct mc_ranges *set, long address);

#endif
