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
struct mc_berth {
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
    const struct mc_berth *berth; /* Or null. It stands in for the table or the mirror. */
};

struct mc_job {
    const struct mc_launch *launch;
    struct mc_device *device;  /* The accelerator that it is meant for, or null. */
    struct mc_region *regions; /* One for each array. */
    struct mc_touch *touches;  /* One for each access. */
    bool is_in_place;          /* Its arrays overlap, but only as MC_KERNEL_IN_PLACE allows. */
    char reason[320];          /* Why it cannot go on as planned. */
};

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
