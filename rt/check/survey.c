#include "rt/check/survey.h"

#include <stdio.h>
#include <stdlib.h>

#include "rt/data/mirror.h"
#include "rt/job/overlap.h"
#include "rt/job/table.h"
#include "rt/process/threads.h"
#include "rt/profile/causes.h"
#include "rt/session/session.h"
#include "rt/support/box.h"

/* ---- Origins */

static void limit_to(struct mc_origin *origin, struct mc_span span, const char *limiter)
{
    if (!mc_covers(span, origin->limits))
        origin->limiter = limiter;
    origin->limits = mc_clip(origin->limits, span);
}

static void limit_to_object(struct mc_origin *origin, struct mc_object object)
{
    if (!mc_is_empty(object.span))
        limit_to(origin, object.span, object.is_allocated ? "its allocation" : "its array");
}

static void add_origin(struct mc_survey *survey, struct mc_origin origin, struct mc_span reached,
                       struct mc_span written)
{
    if (mc_is_near_null(origin.base))
        origin.limits = (struct mc_span){0};
    origin.reached = mc_clip(reached, origin.limits);
    origin.written = mc_clip(written, origin.limits);
    MC_PUSH(survey->origins, origin);
}

/* For an array that is not linked. */
static struct mc_origin origin_of(const struct mc_job *job, int a)
{
    const struct mc_array *array = &job->launch->arrays[a];
    const struct mc_region *region = &job->regions[a];
    struct mc_origin origin = {.base = region->pointer, .variable = a, .limits = MC_EVERYWHERE};
    /* A box that is certain and passes the end of its object has been given none. */
    if (!mc_is_empty(region->object.span))
        limit_to_object(&origin, region->object);
    else
        limit_to_object(&origin, mc_object_reached(region->pointer, region->span));
    if (array->extent && !(array->flags & MC_ARRAY_HINTED))
        limit_to(&origin, mc_extent_of(array),
                 array->flags & MC_ARRAY_MAPPED ? "its map clause" : "its array");
    return origin;
}

/* The runtime reads a table's pointers wherever the loop would, which may be past its end. */
static void keep_to_limits(struct mc_job *job)
{
    for (int i = 0; i < job->launch->access_count; i++) {
        const int a = job->launch->accesses[i].array;
        if (!mc_array_is(job, a, MC_ARRAY_LINKED))
            job->touches[i].span = mc_clip(job->touches[i].span, origin_of(job, a).limits);
    }
}

static int by_slot(const void *first, const void *second)
{
    const struct mc_origin *a = first, *b = second;
    return mc_compare(a->slot, b->slot);
}

static void add_rows(struct mc_survey *survey, const struct mc_region *region, int a)
{
    const long first = survey->origins.count, count = region->table->rows.count;
    for (long r = 0; r < count; r++) {
        const struct mc_row *row = &region->table->rows.items[r];
        struct mc_origin origin = {row->pointer, a, row->slot, .limits = MC_EVERYWHERE};
        limit_to_object(&origin, row->object);
        add_origin(survey, origin, mc_row_span(region, row, region->span),
                   mc_row_span(region, row, region->written));
    }
    if (count > 0)
        qsort(survey->origins.items + first, count, sizeof(struct mc_origin), by_slot);
}

const struct mc_origin *mc_row_at(const struct mc_survey *survey, int array, long slot)
{
    const long first = survey->first_origin[array];
    return bsearch(&(struct mc_origin){.slot = slot}, survey->origins.items + first,
                   survey->first_origin[array + 1] - first, sizeof(struct mc_origin), by_slot);
}

/* The loop's own variables have made-up addresses, where no memory of the program's lies. */
static void add_own(struct mc_survey *survey, int v)
{
    const long base = MC_FAR / 2 + ((long)v << 32);
    const struct mc_span span = {base, base + survey->replay->variables[v].size};
    add_origin(survey, (struct mc_origin){base, v, .limits = span, .limiter = "its array"}, span,
               span);
}

static void find_origins(struct mc_survey *survey, const struct mc_job *job)
{
    const int arrays = survey->replay->array_count, all = arrays + survey->replay->own_count;
    survey->first_origin = mc_allocate((all + 1) * sizeof *survey->first_origin);
    for (int v = 0; v < all; v++) {
        if (v >= arrays)
            add_own(survey, v);
        else if (job->regions[v].table)
            add_rows(survey, &job->regions[v], v);
        else
            add_origin(survey, origin_of(job, v), job->regions[v].span, job->regions[v].written);
        survey->first_origin[v + 1] = survey->origins.count;
    }
}

/* ---- What needs no interpreter */

static bool stays_inside(const struct mc_survey *survey, const struct mc_access *access)
{
    if (access->flags & MC_UNBOUNDED)
        return false;
    for (long o = survey->first_origin[access->array]; o < survey->first_origin[access->array + 1];
         o++) {
        const struct mc_origin *origin = &survey->origins.items[o];
        struct mc_box box;
        mc_box_of_access(&box, survey->launch, access, origin->base);
        if (access->flags & MC_FENCED)
            box.hull = mc_clip_to_fence(access, origin->base, box.hull);
        if (!mc_covers(origin->reached, box.hull))
            return false;
    }
    return true;
}

/* The compiler or the launch has looked for races among boxes that are certain. */
static bool is_proved(const struct mc_survey *survey, const struct mc_job *job)
{
    for (int i = 0; i < job->launch->access_count; i++) {
        const struct mc_access *access = &job->launch->accesses[i];
        const struct mc_region *region = &job->regions[access->array];
        if (!stays_inside(survey, access))
            return false;
        if (!mc_is_empty(region->written) && (region->table || !mc_is_certain(access)))
            return false;
    }
    return !(survey->replay->flags & MC_HIDES_SUBSCRIPTS);
}

static void judge_order(struct mc_survey *survey, const struct mc_job *job)
{
    struct mc_verdicts verdicts = {0};
    const struct mc_verdict verdict = mc_judge_overlap(job, &verdicts);
    for (int i = 0; i < MC_COUNT(verdicts.latest); i++)
        mc_free(verdicts.latest[i].key.items);
    const struct mc_launch *launch = job->launch;
    const bool may_meet = verdict.conflict >= MC_UNDECIDED;
    survey->keeps_order = launch->declined || launch->odd_start || launch->unfit || may_meet;
    for (int a = 0; a < survey->replay->array_count && !launch->declined; a++)
        survey->meets_by_data |= survey->replay->variables[a].flags & MC_IS_INDIRECT &&
                                 (!may_meet || (verdict.first == a && verdict.second == a));
}

/* ---- Zones */

static int by_start(const void *first, const void *second)
{
    const struct mc_origin *a = *(struct mc_origin *const *)first,
                           *b = *(struct mc_origin *const *)second;
    return mc_compare(a->reached.low, b->reached.low);
}

/* Makes a zone of origins that overlap, if one of them is written. */
static void add_zone(struct mc_survey *survey, struct mc_origin **group, long count,
                     struct mc_span span)
{
    bool is_written = false;
    int grain = sizeof(long);
    for (long o = 0; o < count; o++) {
        is_written |= !mc_is_empty(group[o]->written);
        grain = (int)mc_min(grain, survey->replay->variables[group[o]->variable].grain);
    }
    if (!is_written)
        return;
    struct mc_zone *zone = &survey->zones.items[survey->zones.count++];
    const char *contents = survey->replay->variables[group[0]->variable].contents;
    *zone = (struct mc_zone){span, __builtin_ctz(grain),
                             .is_own = group[0]->variable >= survey->replay->array_count,
                             .before = mc_allocate(mc_length(span))};
    if (contents || !zone->is_own)
        memcpy(zone->before, contents ? contents : mc_pointer(span.low), mc_length(span));
    for (long o = 0; o < count; o++)
        group[o]->zone = zone;
}

static void find_zones(struct mc_survey *survey)
{
    struct mc_origin **sorted = mc_allocate(survey->origins.count * sizeof(struct mc_origin *));
    long count = 0;
    for (long o = 0; o < survey->origins.count; o++)
        if (!mc_is_empty(survey->origins.items[o].reached))
            sorted[count++] = &survey->origins.items[o];
    qsort((void *)sorted, count, sizeof(struct mc_origin *), by_start);
    MC_RESERVE(survey->zones, count);
    for (long first = 0, end; first < count; first = end) {
        struct mc_span span = sorted[first]->reached;
        for (end = first + 1; end < count && sorted[end]->reached.low < span.high; end++)
            span = mc_hull(span, sorted[end]->reached);
        add_zone(survey, sorted + first, end - first, span);
    }
    mc_free((void *)sorted);
}

static void free_work(struct mc_zone *zone)
{
    mc_free(zone->work);
    mc_free(zone->marks);
    mc_free(zone->stamps);
}

void mc_prepare_zones(struct mc_survey *survey, bool with_stamps)
{
    for (long z = 0; z < survey->zones.count; z++) {
        struct mc_zone *zone = &survey->zones.items[z];
        const long bytes = mc_length(zone->span), grains = mc_grain_at(zone, zone->span.high) + 1;
        free_work(zone);
        zone->work = memcpy(mc_allocate(bytes), zone->before, bytes);
        zone->marks = mc_allocate(grains * sizeof *zone->marks);
        zone->stamps =
            with_stamps && !zone->is_own ? mc_allocate(grains * sizeof *zone->stamps) : NULL;
    }
}

bool mc_lengthen_own_array(struct mc_survey *survey, const struct mc_origin *origin, long address)
{
    enum { MOST_BYTES = 64 << 20 }; /* Far more than the stack on which the serial loop keeps it. */
    if (!origin || !(survey->replay->variables[origin->variable].flags & MC_MAY_BE_LONGER) ||
        address < origin->limits.high || address - origin->base >= MOST_BYTES)
        return false;
    struct mc_origin *own = &survey->origins.items[origin - survey->origins.items];
    const struct mc_span span = {own->base, own->base + 2 * (address - own->base)};
    own->limits = own->reached = own->written = own->zone->span = span;
    mc_free(own->zone->before);
    own->zone->before = mc_allocate(mc_length(span));
    return true;
}

/* ---- The whole */

bool mc_make_survey(struct mc_survey *survey, const struct mc_launch *launch, char *reason,
                    size_t reason_size)
{
    MC_DECLARE_JOB(job, launch);
    *survey = (struct mc_survey){.launch = launch, .replay = launch->loop->replay};

    mc_blame(MC_BY_CHECK);
    mc_read_all();
    mc_lock();
    mc_launch_number++;
    job.device = mc_has_accelerator() ? mc_devices : NULL;
    mc_find_regions(&job);
    bool is_bounded = mc_bound_regions(&job);
    keep_to_limits(&job);
    is_bounded = is_bounded && mc_find_tables(&job);
    if (is_bounded) {
        find_origins(survey, &job);
        judge_order(survey, &job);
        survey->is_proved = is_proved(survey, &job);
        survey->has_other_writers = mc_other_threads_run();
    } else {
        snprintf(reason, reason_size, "%s", job.reason);
    }
    mc_settle_and_unlock();
    mc_begin_loose_reads();
    if (is_bounded)
        find_zones(survey);
    mc_end_loose_reads();
    return is_bounded;
}

void mc_free_survey(struct mc_survey *survey)
{
    for (long z = 0; z < survey->zones.count; z++) {
        mc_free(survey->zones.items[z].before);
        mc_free(survey->zones.items[z].expected);
        free_work(&survey->zones.items[z]);
    }
    mc_free(survey->zones.items);
    mc_free(survey->origins.items);
    mc_free(survey->first_origin);
}
