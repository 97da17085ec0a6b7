#include "rt/stream/bundle.h"

#include <limits.h>
#include <string.h>

#include "rt/box.h"
#include "rt/loans.h"
#include "rt/mirror.h"
#include "rt/table.h"

static bool is_plain(const struct mc_job *job, int array)
{
    return !mc_array_is(job, array, MC_ARRAY_LINKED | MC_ARRAY_WATCHED);
}

static bool must_travel_together(const struct mc_job *job, int a, int b)
{
    const struct mc_region *first = &job->regions[a], *second = &job->regions[b];
    return is_plain(job, a) && is_plain(job, b) &&
           (mc_meet(first->written, second->span) || mc_meet(first->span, second->written));
}

static void join(struct mc_bundle *bundles, int count, int one, int other)
{
    int kept = (int)mc_min(one, other), gone = (int)mc_max(one, other);
    for (int a = 0; a < count; a++)
        if (bundles[a].leader == gone)
            bundles[a].leader = kept;
    bundles[kept].is_shared = true;
}

static bool meets_rows(const struct mc_table *table, struct mc_span span)
{
    for (long r = 0; r < table->rows.count && !mc_is_empty(span); r++)
        if (mc_meet(table->rows.items[r].object.span, span))
            return true;
    return false;
}

/* Only a table of one level is cut, and only if its rows have no other name. */
static void pin_rows(const struct mc_job *job, int array, bool arrays_overlap,
                     struct mc_bundle *bundles)
{
    const struct mc_array *linked = &job->launch->arrays[array];
    const struct mc_table *table = job->regions[array].table;
    if (mc_array_is(job, linked->parent, MC_ARRAY_LINKED))
        bundles[array].is_pinned = bundles[linked->parent].is_pinned = true;
    bundles[array].is_pinned |= arrays_overlap || table->slots.count != 1;
    for (int a = 0; a < job->launch->array_count; a++)
        if (arrays_overlap || (is_plain(job, a) && meets_rows(table, job->regions[a].written)))
            bundles[array].is_pinned = bundles[bundles[a].leader].is_pinned = true;
}

static bool has_boxes(const struct mc_job *job, int array)
{
    for (int i = 0; i < job->launch->access_count; i++)
        if (job->launch->accesses[i].array == array && !job->touches[i].has_box)
            return false;
    return true;
}

static bool can_follow(const struct mc_job *job, const struct mc_indirection *walk)
{
    if (!walk || walk->stride <= 0 || !has_boxes(job, walk->from.array) ||
        !has_boxes(job, walk->to.array))
        return false;
    mc_claim(MC_HOST_READS, job->regions[walk->from.array].span);
    mc_claim(MC_HOST_READS, job->regions[walk->to.array].span);
    mc_flush_transfers(MC_TO_HOST);
    return true;
}

static bool may_have_foreign_gaps(const struct mc_region *region, bool has_rivals)
{
    return has_rivals || mc_is_empty(region->object.span) ||
           !mc_is_empty(mc_ranges_first_in(&mc_in_flight, region->written));
}

void mc_find_bundles(const struct mc_job *job, bool arrays_overlap, bool has_rivals,
                     struct mc_bundle *bundles)
{
    const struct mc_launch *launch = job->launch;
    for (int a = 0; a < launch->array_count; a++) {
        bundles[a] = (struct mc_bundle){.leader = a};
        for (int b = 0; b < a; b++)
            if (bundles[a].leader != bundles[b].leader && must_travel_together(job, a, b))
                join(bundles, a + 1, bundles[a].leader, bundles[b].leader);
    }
    for (int a = 0; a < launch->array_count; a++) {
        struct mc_bundle *bundle = &bundles[bundles[a].leader];
        bundle->is_written |= !mc_is_empty(job->regions[a].written);
        bundle->is_pinned |= mc_array_is(job, a, MC_ARRAY_WATCHED);
        bundle->spares_gaps |=
            is_plain(job, a) && may_have_foreign_gaps(&job->regions[a], has_rivals);
        bundles[a].has_index = !arrays_overlap && can_follow(job, launch->arrays[a].indirection);
        if (job->regions[a].table)
            pin_rows(job, a, arrays_overlap, bundles);
    }
    for (int i = 0; i < launch->access_count; i++) {
        const struct mc_access *access = &launch->accesses[i];
        struct mc_bundle *bundle = &bundles[bundles[access->array].leader];
        bundle->is_pinned |= bundle->spares_gaps && access->flags & MC_WRITE &&
                             !(mc_is_certain(access) && job->touches[i].has_box);
    }
}

static bool array_moves(const struct mc_job *job, int array, int level)
{
    for (int i = 0; i < job->launch->access_count; i++) {
        const struct mc_access *access = &job->launch->accesses[i];
        if (access->array == array && access->level_strides && access->level_strides[level])
            return true;
    }
    return false;
}

bool mc_bundle_moves(const struct mc_job *job, const struct mc_bundle *bundles, int leader,
                     int level)
{
    for (int a = leader; a < job->launch->array_count; a++) {
        const struct mc_array *array = &job->launch->arrays[a];
        if (bundles[a].leader != leader)
            continue;
        if (array_moves(job, a, level) ||
            (array->flags & MC_ARRAY_LINKED && array_moves(job, array->parent, level)) ||
            (bundles[a].has_index && (array_moves(job, array->indirection->from.array, level) ||
                                      array_moves(job, array->indirection->to.array, level))))
            return true;
    }
    return false;
}

/* ---- Indirections */

static long integer_at(long address, struct mc_bound bound)
{
    int narrow;
    long wide;
    if (bound.size == sizeof narrow) {
        memcpy(&narrow, mc_pointer(address), sizeof narrow);
        return bound.is_signed ? (long)narrow : (long)(unsigned)narrow;
    }
    memcpy(&wide, mc_pointer(address), sizeof wide);
    return wide < 0 && !bound.is_signed ? LONG_MAX : wide;
}

/* The elements that a part may read of one array of bounds. Several arrays often share them. */
struct scan {
    int array;
    long least, greatest;
};

static const struct scan *scan_bounds(const struct mc_job *part, struct mc_bound bound,
                                      bool is_estimate, struct scan *scan)
{
    if (scan->array == bound.array)
        return scan;
    const struct mc_region *region = &part->regions[bound.array];
    long first = region->pointer + mc_round_up(region->span.low - region->pointer, bound.size);
    long last = first + (mc_divide_down(region->span.high - first, bound.size) - 1) * bound.size;
    long step = is_estimate ? mc_max(last - first, 1) : bound.size;
    long least = LONG_MAX, greatest = LONG_MIN;
    for (long at = first; at <= last; at += step) {
        long value = integer_at(at, bound);
        least = mc_min(least, value);
        greatest = mc_max(greatest, value);
    }
    *scan = (struct scan){bound.array, least, greatest};
    return scan;
}

static long address_of(long pointer, long stride, long element, long offset)
{
    __int128 address = (__int128)stride * element + pointer + offset;
    return address < -MC_FAR ? -MC_FAR : address > MC_FAR ? MC_FAR : (long)address;
}

void mc_follow_indirections(struct mc_job *part, const struct mc_bundle *bundles, bool is_estimate)
{
    struct scan scan = {.array = -1};
    for (int i = 0; i < part->launch->access_count; i++) {
        int array = part->launch->accesses[i].array;
        if (!bundles[array].has_index)
            continue;
        const struct mc_indirection *walk = part->launch->arrays[array].indirection;
        long pointer = part->regions[array].pointer;
        long least = scan_bounds(part, walk->from, is_estimate, &scan)->least;
        long greatest = scan_bounds(part, walk->to, is_estimate, &scan)->greatest;
        struct mc_span reach = {address_of(pointer, walk->stride, least, walk->low),
                                address_of(pointer, walk->stride, greatest, walk->high)};
        struct mc_touch *touch = &part->touches[i];
        touch->span =
            mc_meet(touch->span, reach) ? mc_clip(touch->span, reach) : (struct mc_span){0};
    }
    mc_sum_up_regions(part);
}
