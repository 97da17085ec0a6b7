/* Tables of rows: the pointers that a linked array's parent holds, and the objects they point to.
 * A table is remembered for as long as its pointers and their objects stay the same. */
#ifndef RT_JOB_TABLE_H
#define RT_JOB_TABLE_H

#include "rt/data/buffer.h"
#include "rt/job/job.h"

/* Slots that follow each other at the array's slot_stride. */
struct mc_slots {
    long first, count;
};

struct mc_row {
    long slot, pointer;
    struct mc_object object; /* Empty for a null row, and for all if the loop touches none. */
    /* A cache for mc_row_mirror, valid while mc_row_drops equals `found_at`. */
    struct mc_mirror *mirror;
    long found_at;
};

struct mc_table {
    /* What it was made from. `origin` is the parent's pointer, or its table's serial number. */
    long origin, stride;
    struct mc_device *device;
    bool is_touched;
    MC_LIST(struct mc_slots) slots;

    long serial; /* No other table has had the same. */
    MC_LIST(struct mc_row) rows;
    bool has_transient_rows;
    long objects_version, last_use;

    /* Its place on the device (rt/data/pool.h), valid while mc_row_moves equals `placed_at`. */
    long placed_at;
    struct mc_buffer *pool, *links; /* It has a reference only to the links. */
    long pool_offset, links_offset;

    /* While mc_row_losses equals `current_at`, its rows are current on the device, and this much of
     * each is known to be stale on the host. */
    long current_at;
    struct mc_span dirty;
};

/* Gives every linked region its table. Returns false if a pointer leads to unknown memory.
 * It reads the parents, so mc_bound_regions comes first. */
bool mc_find_tables(struct mc_job *job);

void mc_forget_idle_tables(void); /* Those that this launch has not found, with their links. */

/* As mc_mirror_of, for the table's device, without a search. Null for a row with no object. */
struct mc_mirror *mc_row_mirror(const struct mc_table *table, long index);

/* What a span of a linked region means for one of its rows. */
struct mc_span mc_row_span(const struct mc_region *region, const struct mc_row *row,
                           struct mc_span span);

#endif
