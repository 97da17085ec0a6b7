/* From pointers and boxes to objects and spans.
 *
 * Clipping a box to the wrong object would lose data, whereas unknown memory is always handled
 * correctly, if slowly. So an array is given an object only where the evidence is plain. */
#include "rt/job/job.h"

#include <stdarg.h>
#include <stdio.h>

#include "rt/data/mirror.h"
#include "rt/objects/readable.h"
#include "rt/support/box.h"

/* Before each heap block lie this many bytes that belong to no object. */
enum { BLOCK_HEADER = 8 };

bool mc_refuse(struct mc_job *job, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(job->reason, sizeof job->reason, format, arguments);
    va_end(arguments);
    return false;
}

/* A mirror that holds something is of a live object, and is quicker to find. */
static inline struct mc_object object_at(long address)
{
    const struct mc_mirror *mirror = mc_first_mirror(mc_one_byte(address));
    if (mirror && mirror->has_copy)
        return (struct mc_object){mirror->node.span, .is_allocated = mirror->is_allocated};
    return mc_object_at(address);
}

/* For a pointer in no object: the one that it is just past, or just before as `a - 1` is. */
static struct mc_object object_beside(long pointer, struct mc_span hull)
{
    struct mc_object before = mc_object_at(pointer - 1),
                     after = mc_object_at(pointer + BLOCK_HEADER);
    bool may_be_before = !mc_is_empty(before.span) && (mc_is_empty(hull) || hull.low < pointer);
    bool may_be_after =
        !mc_is_empty(after.span) && (mc_is_empty(hull) || hull.high > after.span.low);
    if (may_be_before == may_be_after)
        return (struct mc_object){0};
    /* An unknown static may lie right beside a known one, but never in a block's header. */
    struct mc_object beside = may_be_before ? before : after;
    return beside.is_allocated ? beside : (struct mc_object){0};
}

struct mc_object mc_object_reached(long pointer, struct mc_span hull)
{
    if (pointer < MC_NEAR_NULL || pointer >= MC_FAR)
        return (struct mc_object){0};
    struct mc_object own = object_at(pointer);
    if (!mc_is_empty(own.span) && mc_covers(own.span, hull))
        return own;
    if (!mc_is_empty(hull)) {
        struct mc_object around = object_at(hull.low);
        if (mc_covers(around.span, hull))
            return around;
    }
    if (mc_is_empty(own.span))
        return object_beside(pointer, hull);

    /* A pointer to the start of one object may be a pointer past the end of another. */
    bool looks_back = pointer == own.span.low && pointer - hull.low > hull.high - pointer;
    if (!mc_meet(own.span, hull) || (looks_back && !mc_is_empty(object_at(pointer - 1).span)))
        return (struct mc_object){0};
    return own;
}

static bool is_null(const struct mc_job *job, int array)
{
    long pointer = job->regions[array].pointer;
    return !mc_array_is(job, array, MC_ARRAY_LINKED) && mc_is_near_null(pointer);
}

struct mc_span mc_clip_to_fence(const struct mc_access *access, long base, struct mc_span span)
{
    if (base <= -MC_FAR || base >= MC_FAR)
        return span;
    struct mc_span fence = mc_clip((struct mc_span){access->low, access->high}, MC_EVERYWHERE);
    return mc_is_empty(fence) ? fence : mc_clip(span, mc_shift(fence, base));
}

static struct mc_touch measure(const struct mc_job *job, const struct mc_access *access)
{
    if (is_null(job, access->array))
        return (struct mc_touch){0};
    long base = job->regions[access->array].pointer;
    struct mc_touch touch = {.span = MC_EVERYWHERE};
    if (!(access->flags & MC_UNBOUNDED)) {
        struct mc_box box;
        mc_box_of_access(&box, job->launch, access, base);
        touch = (struct mc_touch){box.hull, .has_box = mc_length(box.hull) < MC_FAR,
                                  .is_solid = mc_is_certain(access) && mc_box_is_dense(&box)};
    }
    if (access->flags & MC_FENCED)
        touch.span = mc_clip_to_fence(access, base, touch.span);
    if (mc_is_empty(touch.span))
        return (struct mc_touch){0};
    return touch;
}

static struct mc_object find_object(const struct mc_job *job, int a)
{
    const struct mc_array *array = &job->launch->arrays[a];
    struct mc_span certain = {0}, likely = {0}, extent = mc_extent_of(array);
    for (int i = 0; i < job->launch->access_count; i++) {
        const struct mc_access *access = &job->launch->accesses[i];
        if (access->array == a && mc_is_certain(access))
            certain = mc_hull(certain, job->touches[i].span);
        else if (access->array == a && job->touches[i].has_box && !(access->flags & MC_MAY_WRAP))
            likely = mc_hull(likely, job->touches[i].span);
    }
    if (mc_is_empty(certain) && !mc_is_empty(extent))
        certain = mc_array_is(job, a, MC_ARRAY_MAPPED) ? mc_one_byte(extent.low) : extent;
    if (mc_is_empty(certain))
        return mc_object_reached(job->regions[a].pointer, likely);
    struct mc_object object = object_at(certain.low);
    return mc_covers(object.span, certain) ? object : (struct mc_object){0};
}

/* A hint counts only where nothing else bounds the access. */
static bool has_extent(const struct mc_job *job, int index)
{
    int array = job->launch->accesses[index].array;
    return job->launch->arrays[array].extent &&
           !(mc_array_is(job, array, MC_ARRAY_HINTED) &&
             (job->touches[index].has_box || !mc_is_empty(job->regions[array].object.span)));
}

/* Clips an access that may not happen everywhere in its box. Returns false if nothing bounds it. */
static bool clip_touch(const struct mc_job *job, int index)
{
    const struct mc_access *access = &job->launch->accesses[index];
    const struct mc_array *array = &job->launch->arrays[access->array];
    struct mc_touch *touch = &job->touches[index];
    struct mc_span object = job->regions[access->array].object.span, limit = mc_extent_of(array);
    if (mc_is_certain(access))
        return true;
    if (mc_is_empty(object) && !has_extent(job, index))
        return touch->has_box || mc_length(touch->span) < MC_FAR;

    /* A box is evidence against a map clause that is too short; an object is against any. */
    bool trusts_extent =
        has_extent(job, index) && !(array->flags & MC_ARRAY_MAPPED && touch->has_box);
    if (!mc_is_empty(object))
        limit = trusts_extent ? mc_clip(limit, object) : object;
    if (access->flags & MC_MAY_WRAP && !mc_covers(limit, touch->span))
        *touch = (struct mc_touch){.span = limit};
    touch->span = mc_clip(touch->span, limit);
    return true;
}

void mc_sum_up_regions(struct mc_job *job)
{
    const struct mc_launch *launch = job->launch;
    for (int a = 0; a < launch->array_count; a++) {
        struct mc_region *region = &job->regions[a];
        region->span = region->written = (struct mc_span){0};
        if (mc_array_is(job, a, MC_ARRAY_WATCHED))
            region->span = mc_extent_of(&launch->arrays[a]);
    }
    for (int i = 0; i < launch->access_count; i++) {
        struct mc_region *region = &job->regions[launch->accesses[i].array];
        region->span = mc_hull(region->span, job->touches[i].span);
        if (launch->accesses[i].flags & MC_WRITE)
            region->written = mc_hull(region->written, job->touches[i].span);
    }
}

/* Host code may use the same pointer, and its guards must then look further. */
static void note_if_stray(const struct mc_region *region)
{
    struct mc_span object = region->object.span;
    if (!mc_is_empty(object) &&
        (region->pointer < object.low - MC_REACH || region->pointer > object.high))
        __atomic_store_n(&mc_pointers_stray, 1, __ATOMIC_RELAXED);
}

void mc_find_regions(struct mc_job *job)
{
    const struct mc_launch *launch = job->launch;
    for (int a = 0; a < launch->array_count; a++)
        job->regions[a].pointer = mc_address(launch->arrays[a].pointer);
    for (int i = 0; i < launch->access_count; i++)
        job->touches[i] = measure(job, &launch->accesses[i]);
    mc_sum_up_regions(job);
    for (int a = 0; a < launch->array_count; a++)
        if (!mc_is_empty(job->regions[a].span) &&
            !mc_array_is(job, a, MC_ARRAY_LINKED | MC_ARRAY_WATCHED)) {
            job->regions[a].object = find_object(job, a);
            note_if_stray(&job->regions[a]);
        }

    for (int i = 0; i < launch->access_count; i++) {
        const struct mc_access *access = &launch->accesses[i];
        struct mc_region *region = &job->regions[access->array];
        if (mc_array_is(job, access->array, MC_ARRAY_LINKED)) {
            region->may_wrap |= (access->flags & MC_MAY_WRAP) != 0;
            job->touches[i].is_solid = false;
        } else if (!mc_is_empty(job->touches[i].span)) {
            region->is_boundless |= !clip_touch(job, i);
        }
    }
    mc_sum_up_regions(job);
}

/* Returns false if the access may lie outside what is left of its box. */
static bool clip_to_readable(struct mc_job *job, int index)
{
    const struct mc_access *access = &job->launch->accesses[index];
    struct mc_span *span = &job->touches[index].span, run;
    if (!mc_readable_around(job->regions[access->array].pointer, &run))
        return false;
    if (!mc_meet(run, *span))
        mc_readable_around(span->low + mc_length(*span) / 2, &run);
    if (access->flags & MC_MAY_WRAP)
        return mc_covers(run, *span);
    *span = mc_clip(*span, run);
    return true;
}

bool mc_bound_regions(struct mc_job *job)
{
    const struct mc_launch *launch = job->launch;
    bool has_clipped = false;
    for (int i = 0; i < launch->access_count; i++) {
        const struct mc_array *array = &launch->arrays[launch->accesses[i].array];
        const struct mc_region *region = &job->regions[launch->accesses[i].array];
        if (!mc_is_empty(region->object.span) || has_extent(job, i) ||
            array->flags & MC_ARRAY_LINKED || mc_is_certain(&launch->accesses[i]) ||
            mc_is_empty(job->touches[i].span))
            continue;
        if (region->is_boundless || !clip_to_readable(job, i))
            return mc_refuse(
                job, "the extent of '%s' is unknown: give it with map(%s: %s[0:length])",
                array->name, mc_is_empty(region->written) ? "to" : "tofrom", array->name);
        has_clipped = true;
    }
    if (has_clipped)
        mc_sum_up_regions(job);
    return true;
}

bool mc_is_job_known(const struct mc_job *job)
{
    for (int a = 0; a < job->launch->array_count; a++)
        if (job->regions[a].is_boundless || mc_array_is(job, a, MC_ARRAY_LINKED))
            return false;
    return !job->launch->touches_unknown;
}
