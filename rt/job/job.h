/* A launch as the runtime works on it: where each of its arrays and accesses lies in memory. */
#ifndef RT_JOB_JOB_H
#define RT_JOB_JOB_H

#include "rt/objects/registry.h"

/* An access. For a linked array its span counts from each row's pointer. */
struct mc_touch {
    struct mc_span span;
    bool has_box;  /* The access's box describes it. Otherwise it is anywhere in the span. */
    bool is_solid; /* Every byte of the span is accessed. */
};

/* Where a streamed array lies while one piece of its loop runs. */
struct mc_location {
    struct mc_buffer *buffer;
    long offset, links_offset; /* Of the kernel's pointers, from the buffer's start. */
    struct mc_span bounds;     /* What the buffer holds, from the first of those. */
};

/* An array. For a linked array its spans count from each row's pointer. */
struct mc_region {
    long pointer;
    struct mc_object object;
    struct mc_span span, written; /* The hulls of all its accesses, and of those that write. */
    bool is_boundless;            /* Nothing says how far it reaches. */
    bool may_wrap;                /* Linked: a span that leaves its row means the whole row. */
    struct mc_table *table;       /* Linked: its rows. */
    struct mc_mirror *mirror;     /* Not linked: its place on the job's device, if it has one. */
    const struct mc_location *location; /* Or null. It stands in for the table or the mirror. */
};

struct mc_job {
    const struct mc_launch *launch;
    struct mc_device *device;  /* The accelerator that it is meant for, or null. */
    struct mc_region *regions; /* One for each array. */
    struct mc_touch *touches;  /* One for each access. */
    bool is_in_place;          /* Its arrays overlap, but only as MC_KERNEL_IN_PLACE allows. */
    char reason[320];          /* Why it cannot go on as planned. */
};

/* Declares a job for a launch, with its tables on the stack and no device. Its reason is left
 * unset, since clearing that would slow every launch. */
#define MC_DECLARE_JOB(job, of)                                 \
    struct mc_region job##_regions[(of)->array_count + 1];      \
    struct mc_touch job##_touches[(of)->access_count + 1];      \
    __builtin_memset(job##_regions, 0, sizeof job##_regions);   \
    struct mc_job job; /* NOLINT(bugprone-macro-parentheses) */ \
    (job).launch = (of);                                        \
    (job).device = NULL;                                        \
    (job).regions = job##_regions;                              \
    (job).touches = job##_touches;                              \
    (job).is_in_place = false

/* Sets the reason and returns false. */
bool mc_refuse(struct mc_job *job, const char *format, ...) MC_PRINTF(2);

/* Fills in the touches, and the regions, which start zeroed, except for tables and mirrors. */
void mc_find_regions(struct mc_job *job);

/* Narrows what may be touched of unknown memory to pages that can be read. Returns false if the
 * extent of an array cannot be known. */
bool mc_bound_regions(struct mc_job *job);

/* Sets the hulls of every region from its touches. */
void mc_sum_up_regions(struct mc_job *job);

/* Whether its regions hold all that it may touch. */
bool mc_is_job_known(const struct mc_job *job);

/* The object that accesses through `pointer` reach, given the hull of their boxes, which is empty
 * if they have none. Empty unless that is beyond doubt. */
struct mc_object mc_object_reached(long pointer, struct mc_span hull);

/* The part of `span` that an MC_FENCED access may reach through a pointer that holds `base`. */
struct mc_span mc_clip_to_fence(const struct mc_access *access, long base, struct mc_span span);

/* What a declaration or a map clause gives; empty if there is neither. */
static inline struct mc_span mc_extent_of(const struct mc_array *array)
{
    long start = mc_address(array->extent);
    if (start <= 0 || start >= MC_FAR)
        return (struct mc_span){0};
    return (struct mc_span){start,
                            start + (array->extent_bytes < MC_FAR ? (long)array->extent_bytes : 0)};
}

static inline bool mc_has_linked_arrays(const struct mc_launch *launch)
{
    for (int a = 0; a < launch->array_count; a++)
        if (launch->arrays[a].flags & MC_ARRAY_LINKED)
            return true;
    return false;
}

/* Whether it touches every byte of its box, and no other. */
static inline bool mc_is_certain(const struct mc_access *access)
{
    return (access->flags & (MC_EXACT | MC_MAY_WRAP | MC_UNBOUNDED)) == MC_EXACT;
}

static inline bool mc_array_is(const struct mc_job *job, int array, unsigned flag)
{
    return job->launch->arrays[array].flags & flag;
}

#endif
